"""Loops over payoff arrays, in plain Python that numba can compile."""
