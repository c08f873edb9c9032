"""How play moves: who revises and how, what she sees, and the process that these make."""
