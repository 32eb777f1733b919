"""Ranked boards of NFL prospects."""
