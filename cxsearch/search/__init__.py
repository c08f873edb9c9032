"""Engines, and the portfolio that runs them on a question."""
