"""Files, frames and databases in and out, and the download cache. Knows no sport."""
