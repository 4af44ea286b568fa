"""From bytes to tables of cells, and from cells to numbers and times."""
