"""One module a suite, each with a `run(data: Path)` that prints its tables."""
