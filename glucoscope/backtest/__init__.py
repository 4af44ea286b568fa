"""Any models on the same moments of one person."""
