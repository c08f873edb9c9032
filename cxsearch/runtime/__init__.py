"""Running tasks within a budget. Nothing here knows of games."""
