"""A result's rows: the first of them as a static table, and all of them behind the interactive grid."""
