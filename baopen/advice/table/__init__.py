"""The bid-success table, and the count for use at the table."""
