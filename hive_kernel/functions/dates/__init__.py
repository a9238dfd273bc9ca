"""Functions on dates, timestamps and intervals."""
