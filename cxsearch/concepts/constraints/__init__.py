"""Best replies, recurrence and stability of a game whose payoffs are unknowns."""
