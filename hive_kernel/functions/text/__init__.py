"""Functions on strings, and on the JSON, URLs and XML in them."""
