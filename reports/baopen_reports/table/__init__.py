"""The files of a bid-success table."""
