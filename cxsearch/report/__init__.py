"""Answers for people: the terminal, pictures, notebooks and the HTML report."""
