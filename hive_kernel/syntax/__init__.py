"""From a script's text to frozen syntax nodes that know where they came from."""
