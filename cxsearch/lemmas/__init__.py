"""Lemmas."""
