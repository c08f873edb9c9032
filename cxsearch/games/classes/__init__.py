"""One file for each class of games. Every `GameClass` object in this folder is found by its name."""
