"""Games, their classes and spaces, exact numbers, links and evaluators."""
