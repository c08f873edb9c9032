"""Simulated annealing on integer payoffs. It only proposes games: each is judged exactly afterwards."""
