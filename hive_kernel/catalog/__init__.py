"""Databases and tables, and the SQLite file that remembers them."""
