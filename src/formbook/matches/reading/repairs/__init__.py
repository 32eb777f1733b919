"""Rows that cannot be results, put right before anything is inferred from them."""
