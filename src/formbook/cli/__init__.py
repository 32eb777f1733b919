"""The command line. It only presents what the library returns."""
