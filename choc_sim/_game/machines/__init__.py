"""Numbers and memory for many games at once, and the machine that works them out in NumPy."""
