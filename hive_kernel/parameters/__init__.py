"""Python values in a statement, spelt as literals: for a notebook's `{{name}}`, and for `?` and `:name`."""
