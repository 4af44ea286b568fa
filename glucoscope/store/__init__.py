"""The library of files and the cache of results."""
