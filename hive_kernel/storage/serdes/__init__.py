"""The SerDes that turn a line of text into a row, and back."""
