"""What formbook is timed against."""
