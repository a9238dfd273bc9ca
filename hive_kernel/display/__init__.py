"""Results and plans as a notebook shows them. Each bundle has plain text beside its HTML."""
