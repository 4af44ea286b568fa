"""Patterns. Each rule needs both a size that matters and evidence beyond chance; none advises."""
