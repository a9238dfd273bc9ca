"""Functions on arrays, maps, structs and unions."""
