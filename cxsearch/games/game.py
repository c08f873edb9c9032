"""The game: exact utilities and a welfare function, normalised so that W ≥ 0 and max W = 1."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from cxsearch.display import Displayed
from cxsearch.errors import InputError, choice
from cxsearch.games import exact, foreign, rounding
from cxsearch.games.exact import Array, Mask, Table
from cxsearch.games.identities import path_potential
from cxsearch.games.shapes import Profile, Shape, ShapeLike, check_size, parse_shape, shape_text
from cxsearch.games.structures.building import resources
from cxsearch.games.structures.rules import RuleLike
from cxsearch.games.structures.structure import Structure

WELFARE_RULES = ("potential", "sum")


@dataclass(frozen=True)
class Labels:
    """Names to show. They never affect a result, and empty ones mean numbers."""

    title: str = ""
    players: tuple[str, ...] = ()
    actions: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Normalisation:
    """W = (source + shift) / scale, and each utility is the given one divided by scale."""

    source: str
    """`supplied`, `common` (identical interests), `potential` or `sum`."""
    shift: Fraction
    scale: Fraction


class Game(Displayed):
    """An immutable game in strategic form.

    `utilities` has the shape (players, *shape) and `welfare` the shape (*shape). Without utilities the
    interests are identical. Without welfare, W is the common payoff, else the exact potential, else the sum
    of the payoffs; `welfare="potential"` or `"sum"` makes that choice.

    With `costs`, the numbers are costs, and W is by default their sum. They are scaled, but never shifted.

    Rounding noise in doubles is removed, with a `RoundingWarning`, unless `keep_digits` is true.
    """

    shape: Shape
    labels: Labels
    payoffs: Array
    """What the players maximise, times `unit`, as a read-only exact array. Costs are negated here."""
    costs: bool
    structure: Structure | None
    """What the tables were made from, in the units that were given."""
    notes: tuple[str, ...]
    """What was changed in the numbers given, which whoever shows the game's answers must say too."""
    _denominator: Fraction
    _welfare: Array | str | None

    def __init__(
        self,
        utilities: Any = None,
        welfare: Any = None,
        *,
        labels: Labels | None = None,
        keep_digits: bool = False,
        costs: bool = False,
    ) -> None:
        if foreign.reader(utilities):
            raise InputError("this is another library's game; read it with Game.from_object")
        rule = choice("welfare", welfare, WELFARE_RULES) if isinstance(welfare, str) else None
        u = None if utilities is None else exact.as_array(utilities, "utilities")
        w = None if welfare is None or rule else exact.as_array(welfare, "welfare")
        shape = _shape_of(u, w)
        given = {what: table for what, table in (("utilities", u), ("welfare", w)) if table is not None}
        tables, denominator, note = rounding.exact_tables(given, keep_digits)
        payoffs, w = tables.get("utilities"), tables.get("welfare")
        if payoffs is None:
            assert w is not None
            payoffs = np.broadcast_to(exact.narrow(w - min(w.min(), 0)), (len(shape), *shape))
        self._set(payoffs, rule or w, Fraction(denominator), labels, (note,) if note else ())
        if costs:
            self._take_as_costs()
        if rule == "potential" and self.potential is None:
            raise InputError("welfare 'potential': this game has no exact potential; use 'sum'")
        if note:
            rounding.announce(note)

    def _set(
        self,
        payoffs: Array,
        welfare: Array | str | None,
        unit: Fraction,
        labels: Labels | None,
        notes: tuple[str, ...] = (),
        costs: bool = False,
        structure: Structure | None = None,
    ) -> None:
        payoffs.flags.writeable = False
        shape, labels = payoffs.shape[1:], labels or Labels()
        if labels.players and len(labels.players) != len(shape):
            raise InputError(f"{len(labels.players)} player labels for {len(shape)} players")
        if labels.actions and tuple(map(len, labels.actions)) != shape:
            raise InputError(f"the action labels do not match the shape {shape_text(shape)}")
        vars(self).update(
            shape=shape, labels=labels, payoffs=payoffs, _welfare=welfare, _denominator=unit, notes=notes
        )
        vars(self).update(costs=costs, structure=structure)

    def _take_as_costs(self) -> None:
        if isinstance(self._welfare, str) and self._welfare == "potential":
            raise InputError("welfare 'potential': a potential has no zero, and costs are never shifted")
        self._set(-self.payoffs, self._welfare, self._denominator, self.labels, self.notes, costs=True)
        if (shift := self.normalisation.shift) > 0:
            raise InputError(
                f"costs are never shifted, so W may not be negative, but it goes down to {-shift}; "
                "if the numbers are negated costs, negate them"
            )

    @classmethod
    def from_function(
        cls,
        shape: ShapeLike,
        utilities: Callable[[Profile], Sequence[Any]] | None = None,
        welfare: Callable[[Profile], Any] | str | None = None,
        *,
        labels: Labels | None = None,
        keep_digits: bool = False,
    ) -> "Game":
        """The game in which `utilities(profile)` lists all players' payoffs and `welfare(profile)` is W."""
        shape = parse_shape(shape)
        u = None
        if utilities is not None:
            u = exact.as_array([utilities(a) for a in np.ndindex(shape)], "utilities")
            if u.shape[1:] != (len(shape),):
                raise InputError(f"utilities(profile) must return {len(shape)} payoffs, one for each player")
            u = u.T.reshape(len(shape), *shape)
        if not callable(welfare):
            return cls(u, welfare, labels=labels, keep_digits=keep_digits)
        w = np.fromiter(map(welfare, np.ndindex(shape)), object).reshape(shape)
        return cls(u, w, labels=labels, keep_digits=keep_digits)

    @classmethod
    def from_object(cls, game: object, welfare: Any = None, *, keep_digits: bool = False) -> "Game":
        """A game of pygambit, Nashpy, QuantEcon or OpenSpiel, with its labels. `welfare` is as in `Game`."""
        if (read := foreign.reader(game)) is None:
            raise InputError(
                f"{type(game).__name__} is not a game of pygambit, Nashpy, QuantEcon or OpenSpiel; "
                "for arrays, use Game(utilities)"
            )
        own = read(game)
        return cls(own.utilities, welfare, labels=Labels(*own[1:]), keep_digits=keep_digits)

    @classmethod
    def from_tables(
        cls,
        utilities: Sequence[Table],
        welfare: Table,
        labels: Labels | None = None,
        *,
        scale: Fraction = Fraction(1),
        costs: bool = False,
    ) -> "Game":
        """A game from tables that are exact already, such as parts of other games.

        `scale` is what the tables have been divided by, if they stand for payoffs that a user gave.
        """
        (w, *u), unit = exact.common([welfare, *utilities])
        game = cls.__new__(cls)
        payoffs = np.stack([np.broadcast_to(-x if costs else x, w.shape) for x in u])
        game._set(payoffs, w, unit / scale, labels, costs=costs)
        return game

    @classmethod
    def from_structure(
        cls, structure: Structure, labels: Labels | None = None, notes: tuple[str, ...] = ()
    ) -> "Game":
        check_size(structure.shape)
        utilities = [structure.table(i) for i in range(len(structure.shape))]
        game = cls.from_tables(utilities, structure.table(), labels, costs=structure.costs)
        vars(game).update(structure=structure, notes=notes)
        return game

    def as_costs(self) -> "Game":
        """The game in which the same numbers are costs."""
        if self.costs:
            return self
        game = Game.__new__(Game)
        game._set(self.payoffs, self._welfare, self._denominator, self.labels, self.notes)
        game._take_as_costs()
        return game

    def with_welfare(self, rule: str) -> "Game":
        """The same payoffs with W chosen as the `potential` or the `sum`."""
        game = Game(self.stated, rule, labels=self.labels)
        vars(game).update(_denominator=self._denominator, notes=self.notes)
        return game.as_costs() if self.costs else game

    @property
    def players(self) -> int:
        return len(self.shape)

    @property
    def profiles(self) -> int:
        return int(self.payoffs[0].size)

    @property
    def welfare(self) -> Table:
        return self._normalised[0]

    @property
    def normalisation(self) -> Normalisation:
        return self._normalised[1]

    @property
    def unit(self) -> Fraction:
        """The entry of `payoffs` that stands for a utility of 1."""
        return self.welfare.unit

    @cached_property
    def stated(self) -> Array:
        """`payoffs` with the signs that were given."""
        return -self.payoffs if self.costs else self.payoffs

    @property
    def utilities(self) -> tuple[Table, ...]:
        return tuple(Table(u, self.unit) for u in self.stated)

    @property
    def merit(self) -> Array:
        """W times `unit`, negated if it is a cost, so that more is better."""
        return -self.welfare.numerators if self.costs else self.welfare.numerators

    @property
    def optima(self) -> Mask:
        merit = self.merit
        optima: Mask = merit == merit.max()
        return optima

    @cached_property
    def scaled_structure(self) -> Structure | None:
        """In the units of the tables."""
        return self.structure and self.structure.map(lambda x: x / self.normalisation.scale)

    @cached_property
    def potential(self) -> Array | None:
        """The exact potential with minimum 0, in the units of `payoffs`, if the game has one."""
        total = path_potential(self.payoffs)
        return exact.narrow(total - total.min()) if self.has_potential(total) else None

    def has_potential(self, candidate: Array) -> bool:
        """Equation 2, for a candidate in the units of `payoffs`."""
        gaps = (u - candidate for u in self.payoffs)
        return all((gap == gap.take([0], i)).all() for i, gap in enumerate(gaps))

    @cached_property
    def _normalised(self) -> tuple[Table, Normalisation]:
        # Lazy, because the solution concepts do not need W.
        given, u = self._welfare, self.stated
        if isinstance(given, np.ndarray):
            source, w = "supplied", given
        elif given is None and all((x == u[0]).all() for x in u[1:]):
            source, w = "common", u[0]
        elif given != "sum" and not self.costs and self.potential is not None:
            source, w = "potential", self.potential
        else:
            source, w = "sum", u.sum(0)
        low = min(w.min(), 0)
        w = exact.narrow(w - low)
        w.flags.writeable = False
        unit = exact.scalar(w.max()) or self._denominator
        shift, scale = -exact.scalar(low) / self._denominator, unit / self._denominator
        return Table(w, unit), Normalisation(source, shift, scale)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Game is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Game is immutable")

    def __getstate__(self) -> tuple[Any, ...]:
        return (
            self.payoffs,
            self._welfare,
            self._denominator,
            self.labels,
            self.notes,
            self.costs,
            self.structure,
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._set(*state)

    def __eq__(self, other: object) -> bool:
        """Games are equal when their normalised values are."""
        if not isinstance(other, Game):
            return NotImplemented
        ours, theirs = ((x.costs, x.welfare, x.utilities, x.scaled_structure) for x in (self, other))
        return ours == theirs

    def __hash__(self) -> int:
        return hash((self.shape, *(x / self.unit for x in self.welfare.numerators.ravel()[:64].tolist())))

    def __repr__(self) -> str:
        if self.profiles > 200:
            return f"<Game {shape_text(self.shape)}>"
        costs = ", costs=True" * self.costs
        tables = f"Game({[u.strings() for u in self.utilities]}, welfare={self.welfare.strings()}{costs})"
        return (self.structure and self.structure.python) or tables


def from_arrays(utilities: Iterable[Array], welfare: Array, costs: bool = False) -> Game:
    """The game of these exact arrays, with no limit on their digits."""
    *u, w = (
        exact.table_of(x) if x.dtype == object else Table(exact.narrow(x), Fraction(1))
        for x in (*utilities, welfare)
    )
    return Game.from_tables(u, w, costs=costs)


def resource_game(
    values: Any,
    actions: Any,
    basis: RuleLike = None,
    utility: RuleLike = None,
    *,
    costs: bool = False,
    labels: Labels | None = None,
    keep_digits: bool = False,
) -> Game:
    """The game in which `actions[i]` lists agent i's actions, each a set of resources.

    `values` is a list, whose resources count from 0, or a mapping from their names. With several bases, a
    resource has one value for each. The default is a covering game with marginal contributions; with `costs`,
    a congestion game with the latencies 1 and k.
    """
    given, notes = rounding.without_noise({"values": values, "basis": basis, "utility": utility}, keep_digits)
    return Game.from_structure(resources(actions=actions, costs=costs, **given), labels, notes)


def _shape_of(u: Array | None, w: Array | None) -> Shape:
    for what, array in (("utilities", u), ("welfare", w)):
        if array is not None and (array.ndim == 0 or array.size == 0):
            raise InputError(f"{what}: expected a table with at least one action for each player")
        if array is not None and isinstance(array.flat[0], list | tuple | np.ndarray):
            raise InputError(f"{what}: the table is ragged; its rows differ in length")
    if u is None:
        if w is None:
            raise InputError("a game needs utilities, a welfare table, or both")
        check_size(w.shape)
        return w.shape
    shape = u.shape[1:]
    check_size(shape)
    if len(u) != len(shape):
        raise InputError(
            f"utilities: {len(u)} table(s) of {len(shape)} dimension(s); "
            "a game has one table and one dimension for each player"
        )
    if w is not None and w.shape != shape:
        raise InputError(f"welfare has the shape {shape_text(w.shape)}, the utilities {shape_text(shape)}")
    return shape
