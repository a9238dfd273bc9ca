"""The folders of the warehouse, the commits that change them, and the file formats."""
