"""The tutorials, as a package so that the wheel carries them."""
