"""Linear constraints with names and labels, and the solvers that read them. Nothing here knows of games."""
