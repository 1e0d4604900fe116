"""A whole class: worksheet folders, and the marking of a table of answers."""
