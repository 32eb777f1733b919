"""The three draft tables, built from the files of nflverse and sportsdataverse."""
