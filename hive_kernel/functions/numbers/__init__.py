"""Operators and functions on numbers."""
