"""Tables of no known format: what their columns and rows hold is worked out from evidence, or asked."""
