"""Score the rows of a table."""
