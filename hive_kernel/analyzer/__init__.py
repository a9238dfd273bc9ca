"""From syntax to typed operators, built and named as Hive builds and names them."""
