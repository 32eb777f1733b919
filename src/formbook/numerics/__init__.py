"""Compilation, SIMD lanes, threads, seeds and the bootstrap. Knows no sport."""
