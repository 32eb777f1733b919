"""One name for each league and each team."""
