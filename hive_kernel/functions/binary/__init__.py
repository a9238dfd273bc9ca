"""Encodings, hashes and encryption."""
