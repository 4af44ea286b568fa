"""From dropped, watched or named files to a person in the library."""
