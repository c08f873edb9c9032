"""Gambit's .nfg: a header, then the payoffs or the outcomes of all profiles, Player 1's action fastest."""

import re
from math import prod
from typing import NoReturn

import numpy as np

from cxsearch.errors import InputError, LimitError, brief
from cxsearch.formats.gambit_labels import gambit_labels
from cxsearch.formats.numerals import bare, compact, has_digits
from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.games.game import Game, Labels
from cxsearch.games.shapes import Shape, check_size, shape_text

_STRING = r'"(?:[^"\\]++|\\"?+)*+"'
_TOKEN = re.compile(rf'[\s,]*+({_STRING}|[{{}}"]|[^\s,{{}}"]++|\Z)')
_OUTCOME = re.compile(rf'[\s,]*+\{{\s*+(?:{_STRING})?([^{{}}"]*+)\}}')
_COUNT = re.compile(r"\+?([0-9]{1,30})(\.0*)?")


class _Reader:
    """A place in the text. The header is read token by token, and the body in bulk."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def _next(self) -> re.Match[str]:
        match = _TOKEN.match(self.text, self.at)
        assert match
        return match

    def peek(self) -> str:
        return self._next()[1]

    def take(self) -> str:
        match = self._next()
        self.at = match.end()
        return match[1]

    def skip(self, token: str) -> bool:
        return self.peek().upper() == token and bool(self.take())

    def line(self) -> str:
        return "line " + str(self.text.count("\n", 0, self._next().start(1)) + 1)

    def expected(self, what: str) -> NoReturn:
        token = self.peek()
        found = {"": "the end of the file", '"': "a quote that is never closed"}.get(token, brief(token))
        raise InputError(f"{self.line()}: expected {what}, found {found}")

    def expect(self, token: str, what: str) -> None:
        if not self.skip(token):
            self.expected(what)

    def string(self) -> str | None:
        token = self.peek()
        return self.take()[1:-1].replace('\\"', '"') if token[:1] == '"' and len(token) > 1 else None

    def names(self, what: str) -> tuple[str, ...]:
        self.expect("{", f"'{{' before {what}")
        names = tuple(iter(self.string, None))
        self.expect("}", f"{what} in straight double quotes, or '}}'")
        return names

    def seek(self, word: str) -> None:
        """Move on to where `word` stands, for the line number of an error."""
        if match := re.compile(rf"(?<![^\s,{{}}\"]){re.escape(word)}(?![^\s,}}])").search(self.text, self.at):
            self.at = match.start()


def read(data: bytes, keep_digits: bool = False) -> Game:
    reader = _Reader(data.decode("utf-8-sig").replace("\r\n", "\n"))
    reader.expect("NFG", "'NFG 1 R' (a game in strategic form)")
    reader.expect("1", "the version 1")
    if not reader.skip("D"):
        reader.expect("R", "'R' or 'D'")
    title = reader.string() or ""
    players = reader.names("the players' names")
    shape, actions = _actions(reader, len(players))
    reader.string()
    start = reader.at
    outcomes = _outcomes(reader, len(shape)) if reader.skip("{") else None
    # Marking takes time, and only a file with long numbers needs it.
    marked = bare if has_digits(data, 15) else list
    if outcomes is None:
        words = _body(reader, prod(shape) * len(shape), f"payoffs for the shape {shape_text(shape)}")
        rows = compact(np.array(marked(words), object)).reshape(-1, len(shape))
    else:
        words = ["0"] * len(shape) + outcomes
        table = compact(np.array(marked(words), object)).reshape(-1, len(shape))
        rows = table[_outcome_numbers(reader, shape, len(table) - 1)]
    try:
        labels = Labels(title, players, actions)
        return Game(rows.reshape(*shape[::-1], -1).T, labels=labels, keep_digits=keep_digits)
    except InputError:
        reader.at = start
        _blame(reader, words)
        raise


def _actions(reader: _Reader, players: int) -> tuple[Shape, tuple[tuple[str, ...], ...]]:
    line = reader.line()
    reader.expect("{", "'{' before the players' actions")
    actions, counts = [], []
    while not reader.skip("}"):
        if reader.peek() == "{":
            actions.append(reader.names("the actions' names"))
            counts.append(len(actions[-1]))
        elif count := _COUNT.fullmatch(reader.peek()):
            counts.append(int(count[1]))
            reader.take()
        else:
            reader.expected("a number of actions, a list of their names, or '}'")
    if len(counts) != players:
        raise InputError(f"{line}: {players} player(s) are named, but {len(counts)} have actions")
    if not counts or min(counts) < 1:
        raise InputError(f"{line}: a game needs a player, and each player needs an action")
    if 0 < len(actions) < players:
        raise InputError(f"{line}: give all players' actions by number, or all by name")
    check_size(tuple(counts))
    return tuple(counts), tuple(actions)


def _outcomes(reader: _Reader, players: int) -> list[str]:
    words: list[str] = []
    while outcome := _OUTCOME.match(reader.text, reader.at):
        payoffs = outcome[1].replace(",", " ").split()
        if len(payoffs) != players:
            hint = _comma_hint(outcome[1], len(payoffs) > players)
            raise InputError(
                f"{reader.line()}: an outcome has {len(payoffs)} payoff(s) for {players} player(s){hint}"
            )
        words += payoffs
        reader.at = outcome.end()
    reader.expect("}", "an outcome such as { \"name\" 1, 2 }, or '}'")
    return words


def _outcome_numbers(reader: _Reader, shape: Shape, outcomes: int) -> Array:
    words = _body(reader, prod(shape), f"outcome numbers for the shape {shape_text(shape)}")
    numbers = {}
    for word in dict.fromkeys(words):
        if not (count := _COUNT.fullmatch(word)) or int(count[1]) > outcomes:
            reader.seek(word)
            reader.expected(f"an outcome number from 0 to {outcomes}")
        numbers[word] = int(count[1])
    return np.fromiter(map(numbers.__getitem__, words), np.intp, len(words))


def _body(reader: _Reader, count: int, what: str) -> list[str]:
    body = reader.text[reader.at :]
    words = body.replace(",", " ").split()
    if len(words) != count:
        # A stray word is the likelier cause, and has a line number.
        _blame(reader, [word for word in words if word[-1] not in "0123456789."][:1])
        raise InputError(
            f"expected {count:,} {what}, found {len(words):,}{_comma_hint(body, len(words) > count)}"
        )
    return words


def _comma_hint(text: str, too_many: bool) -> str:
    comma = too_many and re.search(r"[0-9]{1,20},[0-9]{1,20}", text)
    return f"; the comma in {comma[0]} parts two numbers, so write decimals with a point" if comma else ""


def _blame(reader: _Reader, words: list[str]) -> None:
    """Refuse the first word that is no number, naming its line."""
    for word in dict.fromkeys(words):
        try:
            exact.rational(word, "payoff")
        except InputError as error:
            reader.seek(word[:2000])
            kind = LimitError if isinstance(error, LimitError) else InputError
            raise kind(f"{reader.line()}: {error}") from None


def write(game: Game) -> bytes:
    """The payoff body, with no comment and no exponents: the form that most programs read."""
    labels = gambit_labels(game.labels)
    players = labels.players or tuple(f"Player {i + 1}" for i in range(game.players))
    actions = map(_listed, labels.actions) if labels.actions else map(str, game.shape)
    header = f"NFG 1 R {_quoted(labels.title)}\n{_listed(players)} {{ {' '.join(actions)} }}\n\n"
    columns = (exact.Table(u.ravel("F"), game.unit).strings() for u in game.payoffs)
    return (header + "\n".join(map(" ".join, zip(*columns, strict=True))) + "\n").encode()


def _listed(names: tuple[str, ...]) -> str:
    return f"{{ {' '.join(map(_quoted, names))} }}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'
