"""The definitions as constraints, and nothing else. Every proof trusts these."""
