"""Text and mathematics as LaTeX prints them."""

import re
import unicodedata

_MATH_NAMES = (
    "alpha beta gamma delta varepsilon epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega "
    "times leq geq neq to pm cdot infty"
)
_MATH = dict(zip("αβγδεϵζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ×≤≥≠→±·∞", _MATH_NAMES.split(), strict=True))
_SYMBOLS = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"${c}$" for c in "<>|"},
    # After \\ a bracket or a star would be read as its argument, and !` is a ligature.
    **{c: f"{{{c}}}" for c in "[*`"},
    **{c: f"$\\{name}$" for c, name in _MATH.items()},
    **{c: f"$_{k}$" for k, c in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{c: c for c in "ßæÆœŒøØłŁı–—‘’“”¡¿…"},
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    '"': r'\texttt{"}',
    "\u00a0": "~",
    "−": "$-$",
    "⁻": "$^-$",
    "⁺": "$^+$",
    "≈": r"$\approx$",
}
_IN_MATH = str.maketrans(
    {c: f"\\{name} " for c, name in _MATH.items()}
    | {"Σ": r"\sum_i ", "Ũ": r"\tilde U", "−": "-", "*": "^*", "…": r"\dots ", "≈": r"\approx "}
    | {"{": r"\{", "}": r"\}", "⁻": "^-", "⁺": "^+"}
)
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
# A word of mathematics has only characters that mean nothing to TeX, so a user's words may be taken for one.
_WORD = r"-?(?:[0-9εδβ()/+−≤≥≈×·→Rk]|[WQ][⁻⁺]?|[UŨa][₀-₉]+|min\(|[.,](?=[0-9]))+|[=<>]"
_RUN = re.compile(rf"(?<!\S)((?:{_WORD})(?: (?:{_WORD}))*)(?=[.,:;?]?(?:\s|$))")
_PLAIN = re.compile(r"[0-9Rk(),. ]*")
_SHAPE = re.compile(r"(?<!\S)[0-9]+(?:x[0-9]+)+\b")
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escape(text: str) -> str:
    """Text as LaTeX prints it. A character that the standard fonts lack stands as its code point."""
    return re.sub("-(?=-)", "-{}", "".join(map(_character, unicodedata.normalize("NFC", text))))


def _character(c: str) -> str:
    base, *accents = list(unicodedata.normalize("NFD", c))
    if c in _SYMBOLS or c.isascii():
        return _SYMBOLS.get(c, c)
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    return f"{{[}}U+{ord(c):04X}]"


def math(text: str) -> str:
    """An expression of our own."""
    text = re.sub("[₀-₉]+", lambda m: f"_{{{m[0].translate(_DIGITS)}}}", text.translate(_IN_MATH))
    text = re.sub(",(?=[0-9])", "{,}", text.replace("min(", r"\min("))
    return f"${'*' if text == '^*' else text.strip()}$"


def sentence(text: str) -> str:
    """Escaped text, in which shapes and runs such as `Q ≤ 1 − 2ε` are set as mathematics."""
    pieces = _RUN.split(_SHAPE.sub(lambda m: m[0].replace("x", "×"), text))
    return "".join(math(x) if k % 2 and not _PLAIN.fullmatch(x) else escape(x) for k, x in enumerate(pieces))


def formula(text: str) -> str:
    """A line of our own, in which _ opens a subscript, as mathematics that may break across lines."""
    plain, *_ = words = re.split(r"( for the basis .*)", text.removeprefix("with "))
    line = re.sub(r"_(-?\w+)", r"_{\1}", math(plain)).replace("every ", r"\mbox{every }")
    line = line.replace("J\u0303", r"\tilde J").replace(", ", r",\allowbreak\ ")
    return "with " * text.startswith("with ") + line + escape("".join(words[1:]))
