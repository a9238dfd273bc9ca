"""The statements that change rows, and how their files reach a table or leave it."""
