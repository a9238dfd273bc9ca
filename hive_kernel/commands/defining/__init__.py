"""CREATE, ALTER and DROP: the statements that change the catalog, or a session's functions."""
