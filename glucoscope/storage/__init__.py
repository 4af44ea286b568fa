"""The library: its index, originals, imports and connected sites."""
