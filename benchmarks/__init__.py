"""Speed and accuracy beside peers, in one run. See `python -m benchmarks --help`."""
