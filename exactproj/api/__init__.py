"""The Python interface. It hands out SymPy values and holds no mathematics."""
