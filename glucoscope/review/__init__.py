"""One person over one period: their glucose, insulin, meals, findings and odd points."""
