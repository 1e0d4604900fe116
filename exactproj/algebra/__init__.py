"""Exact numbers, rational functions and matrices on FLINT. Knows no statistics."""
