"""Functions of a group of rows."""
