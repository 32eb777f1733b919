"""The match models: one file of equations each."""
