"""Ladders: CP-SAT finds a block that can repeat for ever, and then two ends for it."""
