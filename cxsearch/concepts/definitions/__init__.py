"""One file for each solution concept. Every `Concept` object in this folder is found by its name."""
