"""Statistics of one record's glucose."""
