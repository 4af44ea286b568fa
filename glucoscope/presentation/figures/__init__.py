"""Results in, Plotly figures and SVG out."""
