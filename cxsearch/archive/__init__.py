"""Findings on disk. Nothing is saved that `the checker` rejects."""
