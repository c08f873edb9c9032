"""The paper's games and statements."""
