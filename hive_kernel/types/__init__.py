"""Hive's types, the rules that convert between them, and how Polars holds each."""
