"""Findings on disk. Nothing is saved that `checker.py` rejects."""
