"""A back end takes the text of one statement and returns a `Result`."""
