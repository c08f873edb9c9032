"""Games, concepts and claims as linear constraints, written once, with thin CP-SAT and Z3 back ends."""
