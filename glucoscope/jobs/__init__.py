"""One cache and one job runner, which know nothing of glucose."""
