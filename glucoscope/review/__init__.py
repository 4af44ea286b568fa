"""One person over one period."""
