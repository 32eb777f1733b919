"""The layered genetic search and its learners. Knows no sport."""
