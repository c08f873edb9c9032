"""From one witness to formulas: its pattern's linear program, with ε as one more variable.

A pattern is convex. So between two points of its closure, at two values of ε, lies a point for each ε
between, and its entries are linear in ε. A step of size δ in a fixed direction then makes the strict
inequalities hold.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import inf

from cxsearch.lemmas.registry import AS_LABELLED, ONE_CASE
from cxsearch.problem.bound import Bound
from cxsearch.problem.formulas import Piece
from cxsearch.problem.found import judged
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.symbolic import Affine, Curve, Interval, SymbolicGame
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import Formula, Lin, Values, reasons, total
from cxsearch.solvers.model import Range
from cxsearch.solvers.z3_reals import Reals, lowest
from cxsearch.witnesses.pattern import Pattern
from cxsearch.witnesses.thinning import THINNING_WORK, size_of, thinned, unused

# The curve is read off two values of ε, this far apart. If it bends between them, the result is a short piece
# that is true but not the best, and a later witness replaces it.
_STEP = Fraction(1, 10**6)
# A pattern is taken to be unbounded only once a game of it has been judged to pass this value.
_FAR = Fraction(-(10**6))
# Where in a piece a tidier witness is sought, and the work for sweeping one that is found.
_PLACES, _WORK = (Fraction(1, 100), Fraction(99, 100)), 5


def _forbid_ties(query: Query) -> None:
    """One optimum, and one best reply on each line, before and after the failure."""
    model, unknowns = query.model, query.unknowns
    model.at_most_one([model.define(w >= 1) for w in unknowns.welfare])
    for game in (unknowns.nominal, *[unknowns.reduced()] * query.question.dynamics.outage.uses_proxies):
        for line in game.lines:
            model.at_most_one([game.best[line.player][a] for a in line.cells])


def sweep(
    budget: Budget, question: Question, witness: Witness, untied: bool = False, sparse: bool = False
) -> list[Piece]:
    """Pieces from the witness's pattern that cover its own eps and all greater ε, each judged exactly.

    If `sparse`, their games have no type of resource that the witness lacks.
    """
    pieces = list(dict.fromkeys(_Sweep(budget, question, witness, untied, sparse).pieces()))
    for fault in (fault for piece in pieces for fault in piece.faults(question)):
        raise AssertionError(f"the encoding admits a game that is no witness: {fault}")
    return [
        _with_low_cells(question, piece) if piece.game and not piece.game.structure else piece
        for piece in pieces
    ]


def _with_low_cells(question: Question, piece: Piece) -> Piece:
    """Mark the cells with W = 0 in which a little more, for all players, leaves Q as it is."""
    game, eps = piece.game, piece.interval.middle
    assert game is not None
    asked, little = question.within(eps), _STEP * (game.small_delta(eps) or _STEP)

    def q_if_raised(cell: int | None) -> Fraction | None:
        tables = tuple(
            tuple(replace(x, constant=x.constant + little) if a == cell else x for a, x in enumerate(table))
            for table in game.tables
        )
        return asked.value(Witness(replace(game, tables=tables).at(eps)))

    q = q_if_raised(None)
    low = frozenset(a for a, w in enumerate(game.tables[0]) if w == Affine() and q_if_raised(a) == q)
    return replace(piece, game=replace(game, low=low))


def tidier(budget: Budget, question: Question, piece: Piece, seed: int) -> SymbolicGame | None:
    """A game that does all that the piece's does, with idle cells low, and without ties if that can be."""
    interval = piece.interval
    # At a small ε the idle cells stand out. But a pattern found near the upper end is surer to last so long.
    places = [interval.low + _STEP] if interval.high is None else map(interval.share, _PLACES)
    # A structure is tidy if it has few resources, and those are mostly tied.
    structured = bool(piece.game and piece.game.structure)
    for untied, eps in product((True, False)[structured:], dict.fromkeys(places)):
        assert piece.curve is not None
        query = Query(question.within(eps), budget, ONE_CASE)
        if untied:
            _forbid_ties(query)
        bound = Bound(piece.curve.at(eps) + (0 if piece.attained else _STEP), True)
        if witness := _with_low_welfare(query, bound, seed):
            found = judged(query.question, witness, "")
            assert found is not None
            witness = thinned(budget.aside(THINNING_WORK), query.question, found).witness
            for other in sweep(budget.aside(_WORK), question, witness, untied, size_of(witness) > 0):
                as_good = other.curve == piece.curve and (other.attained or not piece.attained)
                if as_good and other.interval.holds(interval):
                    return other.game
    return None


def _with_low_welfare(query: Query, bound: Bound, seed: int) -> Witness | None:
    """A witness in which one cell after another has next to no welfare, as far as that can go."""
    solver, low = Reals(query.model, seed), list[Formula]()
    witness = query.find(solver, bound=bound)
    with suppress(Undecided):
        for cell in reversed(query.unknowns.welfare) if witness and not query.unknowns.structure else ():
            if lower := query.find(solver, [*low, cell <= _STEP], bound):
                witness, low = lower, [*low, cell <= _STEP]
    return witness


class _Sweep:
    def __init__(
        self, budget: Budget, question: Question, witness: Witness, untied: bool, sparse: bool
    ) -> None:
        self._query = query = Query(question.within(None), budget, AS_LABELLED)
        self._model, self._own = query.model, question.space.eps_of(witness.game)
        self._eps = self._model.real(Range(0, 1), "epsilon")
        self._model.add(
            self._eps >= 0,
            *(spread <= self._eps for spread in query.unknowns.link_spreads(question.space.coupled)),
        )
        if untied:
            _forbid_ties(query)
        if sparse:
            self._model.add(*unused(query, witness)[0])
        value = query.question.value(witness)
        assert value is not None
        self._pattern = Pattern(query, witness, value, [self._eps.equals(self._own)])
        self._top, self._bottom = query.ratio.top, query.ratio.bottom
        self._welfare = query.unknowns.welfare

    def pieces(self) -> Iterator[Piece]:
        (index,), later = self._eps.terms, self._own + _STEP
        if (here := self._pattern.nearest) is None:
            yield from self._unbounded(self._own) if self._pattern.limit == -inf else ()
            return
        _, there = self._pattern.least([*here[:index], later, *here[index + 1 :]], [self._eps.equals(later)])
        if there is None:
            return
        top, bottom = (
            Affine.through(self._own, x.at(here), later, x.at(there)) for x in (self._top, self._bottom)
        )
        if (curve := Curve.of(top, bottom)).flat:
            yield from self._flat(here)
            return
        on_curve = [
            x.equals(self._eps * line.eps + line.constant)
            for x, line in ((self._top, top), (self._bottom, bottom))
        ]
        first, ray = self._corner(self._eps, on_curve), self._ray(on_curve, here)
        last = (
            [x + y for x, y in zip(first, ray, strict=False)] if ray else self._corner(-self._eps, on_curve)
        )
        low, high = self._eps.at(first), None if ray else self._eps.at(last)
        fixed = [_moved(self._top).equals(0), _moved(self._bottom).equals(0)]
        pole = high is not None and not self._bottom.at(last)
        whole = Piece(Interval(low, high, has_high=not pole), curve)
        exact = self._opened(whole, first, last, fixed)
        yield from exact or self._opened(whole, first, last, None)
        if not (exact or ray or pole):
            yield from self._opened(Piece(Interval(low, high, has_high=False), curve), first, last, fixed)
        for end in (first,) if ray else (first, last):
            yield from self._flat(end) if self._bottom.at(end) else ()
        if pole and high is not None:
            yield from self._unbounded(high)

    def _unbounded(self, eps: Fraction) -> Iterator[Piece]:
        """At this ε the pattern has no least value. The same goes for all greater ones, and some smaller."""
        pattern, question = self._pattern, self._query.question
        far = pattern.readable(_FAR, [self._eps <= eps])
        if far is None or (value := question.within(eps).value(far)) is None or value > _FAR:
            return
        yield Piece(Interval(eps, None, True), lemmas=self._query.lemmas, unbounded=True)
        # A ray serves wherever the pattern has a game. A denominator serves from where it can vanish.
        falling = [_moved(self._top) <= -1, _moved(self._bottom).equals(0)]
        ray = self._shortest([*falling, *(_moved(atom.lin) >= 0 for atom in pattern.closure)])
        within = [] if ray else [self._bottom.equals(0), self._top <= 0]
        if first := lowest(self._model, self._eps, [*pattern.closure, *within]):
            yield Piece(Interval(self._eps.at(first), None), lemmas=self._query.lemmas, unbounded=True)

    def _flat(self, point: Values) -> Iterator[Piece]:
        """The point's own Q, for all ε from the least at which the pattern allows it."""
        q = self._top.at(point) / self._bottom.at(point)
        gap = self._top - self._bottom * q
        first = self._corner(self._eps, [gap.equals(0)])
        fixed, curve = [_moved(gap).equals(0)], Curve(Affine(q))
        if not self._bottom.at(first):
            # Q is undefined there, so up to the point the game must move with ε.
            if (interval := Interval(self._eps.at(first), self._eps.at(point))).low != interval.high:
                rising = Piece(interval, curve)
                yield from self._opened(rising, first, point, fixed) or self._opened(
                    rising, first, point, None
                )
            first = point
        (index,), low = self._eps.terms, self._eps.at(first)
        last = [*first[:index], low + 1, *first[index + 1 :]]
        closed, open_ = (Piece(Interval(low, None, has_low), curve) for has_low in (True, False))
        for keep in (fixed, None):
            if whole := self._opened(closed, first, last, keep):
                yield from whole
                return
            yield from self._opened(open_, first, last, keep)

    def _ray(self, on_curve: list[Formula], point: Values) -> Values | None:
        """A direction in which ε grows and the closure never leaves the curve, on which the point lies."""
        atoms = (*self._pattern.closure, *(atom for x in on_curve for atom in reasons(x, point)))
        return self._shortest([_moved(atom.lin) >= 0 for atom in atoms], 1)

    def _corner(self, objective: Lin, within: list[Formula]) -> Values:
        """A point of the closure with the least objective; among those, one where idle cells have W = 0."""
        closure = [*self._pattern.closure, *within]
        point = lowest(self._model, objective, closure)
        assert point is not None
        keep_high = self._bottom * len(self._welfare)
        return (
            lowest(
                self._model, total(self._welfare) - keep_high, [*closure, objective <= objective.at(point)]
            )
            or point
        )

    def _opened(self, piece: Piece, first: Values, last: Values, fixed: list[Formula] | None) -> list[Piece]:
        """The piece with a game on the line through two points; none if no direction leads into the pattern.

        `fixed` keeps Q from changing in that direction, so that the game attains the curve.
        """
        interval, ends = piece.interval, (self._eps.at(first), self._eps.at(last))

        def along(x: Lin) -> Affine:
            return Affine.through(ends[0], x.at(first), ends[1], x.at(last))

        # An inequality that has room here has room on the whole interval.
        tightest = (
            interval.low if interval.has_low else interval.share(Fraction(1, 1 if interval.has_high else 2))
        )
        room = {atom: along(atom.lin) for atom in self._pattern.atoms}
        tight = [atom for atom in room if room[atom].at(tightest) == 0]
        step = self._shortest([*(fixed or ()), *(_moved(atom.lin) >= int(atom.strict) for atom in tight)])
        if step is None:
            return []
        limits = {room[x].times(-1 / rate) for x in room if (rate := _moved(x.lin).at(step)) < 0}

        def entry(x: Lin) -> Affine:
            return replace(along(x), delta=_moved(x).at(step))

        unknowns = self._query.unknowns
        tables = tuple(tuple(map(entry, table)) for table in (self._welfare, *unknowns.utilities))
        structure = unknowns.structure and unknowns.structure.map(entry).pruned(Affine().__eq__)
        uses_delta = any(
            x.delta for table in (*tables, structure.entries if structure else ()) for x in table
        )
        below = _binding(limits or {Affine(Fraction(1))}, interval) if uses_delta else ()
        game = SymbolicGame(unknowns.shape, tables, below, structure=structure, costs=unknowns.sign < 0)
        return [replace(piece, game=game, attained=fixed is not None, lemmas=self._query.lemmas)]

    def _shortest(self, required: list[Formula], eps: int = 0) -> Values | None:
        """The direction that changes the tables least, and ε by so much."""
        unknowns = self._query.unknowns
        tables = [unknowns.structure.entries] if unknowns.structure else [self._welfare, *unknowns.utilities]
        entries = {x.key(): _moved(x) for table in tables for x in table}
        sizes = [(self._model.real(Range(0, 1)), x) for x in entries.values()]
        bounds = [size >= x * sign for size, x in sizes for sign in (1, -1)]
        return lowest(
            self._model, total(size for size, _ in sizes), [*required, *bounds, self._eps.equals(eps)]
        )


def _moved(x: Lin) -> Lin:
    """How much the expression changes, if its variables stand for changes."""
    return x - x.constant


def _binding(limits: set[Affine], interval: Interval) -> tuple[Affine, ...]:
    """The limits on δ that no other one makes needless."""

    def ends(x: Affine) -> tuple[Fraction, Fraction]:
        return x.at(interval.low), x.eps if interval.high is None else x.at(interval.high)

    kept: list[Affine] = []
    for limit in sorted(limits, key=ends):
        if not kept or ends(limit)[1] < ends(kept[-1])[1]:
            kept.append(limit)
    return tuple(kept)
