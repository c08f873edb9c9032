"""Searches that a TOML file holds, with the numbers that they must give and the files that they write."""
