"""Users' text, made safe to show."""

import re

# Control characters but the line break, lone surrogates, and the marks that reorder their neighbours.
_STEERING = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """The text with nothing in it that could steer a terminal."""
    return _STEERING.sub(lambda match: ascii(match[0])[1:-1], text)


def visible(text: str) -> str:
    """The same, on one line."""
    return inert(" ".join(text.split()))


def printed(expression: str) -> str:
    """An expression of the claim language as a paper would print it: `1 - 2*eps` becomes `1 − 2ε`."""
    signs = {"*eps": "ε", "*delta": "δ", "eps": "ε", "delta": "δ", "<=": "≤", ">=": "≥", "==": "=", "-": "−"}
    return re.sub("|".join(map(re.escape, signs)), lambda match: signs[match[0]], expression)
