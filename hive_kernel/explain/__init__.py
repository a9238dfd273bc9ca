"""Plans as generic trees: their text, their JSON and their drawing."""
