"""What a record is, and what all the subjects share."""
