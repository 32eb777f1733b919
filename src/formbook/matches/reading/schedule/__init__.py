"""Each match once and in its season, and the matches still to come."""
