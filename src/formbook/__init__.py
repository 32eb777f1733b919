"""Sports prediction by evolutionary search."""
