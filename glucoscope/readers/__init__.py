"""Files in, records and trials out."""
