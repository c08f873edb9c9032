"""What every class, concept and lemma promises, as checks that raise AssertionError.

Each compares a declared property or a shortcut with the plain definitions.
"""

from dataclasses import replace
from fractions import Fraction as F
from itertools import permutations, product
from random import Random

import numpy as np

import cxsearch as cx
import definitions as d
from cxsearch.concepts.quality import Failure
from cxsearch.concepts.solutions import profiles_of
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.exact import Table
from cxsearch.games.game import from_arrays
from cxsearch.games.invariance import Invariance
from cxsearch.games.space import Space
from cxsearch.games.structures.resources import Resources
from cxsearch.games.structures.set_functions import SetFunction
from cxsearch.language import tree as t
from cxsearch.language.evaluate import Evaluation
from cxsearch.language.expand import expand
from cxsearch.lemmas.levels.outline import Outline
from cxsearch.lemmas.levels.scale import Scale
from cxsearch.lemmas.registry import AS_LABELLED, IN_LONG_PROOFS, LEMMAS, LEVELS, floor, serving
from cxsearch.problem.bound import ANYTHING, Bound
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Objective
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget
from cxsearch.solvers.linear import every, some
from cxsearch.solvers.z3_reals import Flags, Reals
from cxsearch.witnesses.embedding import select
from cxsearch.witnesses.pattern import Pattern

GENERAL = Space.parse("general", "2x2").game_class


def members(space, count, seed=0):
    """Games of the space with few distinct payoffs, so that ties are common."""
    rng, games = np.random.default_rng(seed), []
    for _ in range(200 * count):
        unit = int(rng.integers(1, 4)) * (space.epsilon.denominator if space.epsilon else 2)
        game = space.sample(
            unit, int(rng.integers(1, unit // 2 + 2)), lambda s, most: rng.integers(0, most + 1, s)
        )
        games += [game] * (game in space)
        if len(games) == count:
            return games
    raise AssertionError(f"the class {space.game_class} draws too few members")


def with_players(game, order):
    def moved(table):
        return Table(table.numerators.transpose(order), table.unit)

    if isinstance(made := game.structure, Resources):
        return cx.Game.from_structure(replace(made, actions=tuple(made.actions[i] for i in order)))
    if made:
        shape, starts = tuple(game.shape[i] for i in order), np.cumsum([0, *game.shape])
        bits, sets = [starts[i] + a for i in order for a in range(game.shape[i])], range(len(made.sets))
        values = tuple(made.sets[sum((s >> k & 1) << bit for k, bit in enumerate(bits))] for s in sets)
        shares = np.array(made.shares, object).reshape(-1, *made.partial.shape)
        moved_shares = [x for i in order[: len(shares)] for x in shares[i].transpose(order).flat]
        return cx.Game.from_structure(SetFunction(shape, values, tuple(moved_shares)))
    utilities = [moved(game.utilities[i]) for i in order]
    return cx.Game.from_tables(utilities, moved(game.welfare), costs=game.costs)


def changes(game, game_class, rng):
    """For each kind of change: a changed game, and a function that carries a mask of profiles over to it."""
    whole, i = [list(range(k)) for k in game.shape], rng.randrange(game.players)

    def picked(own, *more):
        actions = [*whole[:i], own, *whole[i + 1 :], *more]
        index = np.ix_(*actions)
        return select(Witness(game), game_class, actions).game, lambda x: x.reshape(
            x.shape + (1,) * len(more)
        )[index]

    yield Invariance.LATER_ACTIONS, *picked([0, *reversed(whole[i][1:])])
    yield Invariance.FIRST_ACTION, *picked([*whole[i][1:], 0])
    yield Invariance.COPIES, *picked([*whole[i], rng.choice(whole[i])])
    yield Invariance.COPIES, *picked(whole[i], [0, 0])
    order = rng.sample(range(game.players), game.players)
    yield Invariance.PLAYERS, with_players(game, order), lambda x: x.transpose(order)
    shift = np.random.default_rng(rng.randrange(99)).integers(-9, 9, game.shape).take([0], i)
    shifted = [u + shift * (j == i) for j, u in enumerate(game.stated)]
    yield Invariance.SHIFTS, from_arrays(shifted, game.welfare.numerators, game.costs), lambda x: x


def drawn(game_class, count=25):
    return [
        game
        for shape in ("2x2", "3x2", "3x3", "2x2x2")
        if game_class.players_named in (0, shape.count("x") + 1)
        for game in members(Space.parse(game_class, shape), count)
    ]


def check_class(game_class, count=25):
    rng = Random(0)
    for game in drawn(game_class, count):
        for kind, changed, _ in changes(game, GENERAL if game_class.players_named else game_class, rng):
            assert kind not in game_class.invariance or changed in game_class, (kind, game)
        (U, W), lines = d.tables(game), product(range(game.players), d.profiles(game.shape))
        if game_class.exact_potential:
            assert all(len({U[i][b] - W[b] for b in d.line(game.shape, a, i)}) == 1 for i, a in lines), game


def check_concept(concept):
    rng = Random(0)
    for game in drawn(GENERAL) + drawn(Space.parse("potential", "2x2").game_class):
        mask, shape, (U, W) = concept.solve(game), game.shape, d.tables(game)
        states, optima = set(profiles_of(mask)), {a for a in W if W[a] == 1}
        for kind, changed, carry in changes(game, GENERAL, rng):
            assert kind not in concept.invariance or (concept.solve(changed) == carry(mask)).all(), (
                kind,
                game,
            )
        # Each payoff that is not a best reply falls by a random amount.
        falls = np.random.default_rng(0).integers(0, 50, game.payoffs.shape)
        lowered = [u - falls[i] * (u < u.max(i, keepdims=True)) for i, u in enumerate(game.payoffs)]
        same_replies = from_arrays(lowered, game.welfare.numerators)
        assert not concept.by_best_replies or (concept.solve(same_replies) == mask).all(), game
        if (shared := concept.solve_by_replies(same_replies)) is not None:
            assert (shared == mask).all(), game
        if cx.in_class(game, "potential"):
            assert not concept.holds_optima or optima <= states, game
            assert not concept.only_optima or (states and states <= optima), game
        assert not concept.recurrent or states == d.abr(shape, U), game
        assert not concept.stable or states == d.ss(shape, U), game
        if concept.envelope:
            assert (
                concept.envelope.by_best_replies
                and states
                and not (mask & ~concept.envelope.solve(game)).any()
            )


def check_term(term, game, rng):
    """The kinds of change that the term declares. No link fails, unless the term names it."""

    def value(game):
        return Evaluation(Failure(game, "max", "none"))(expand(term, game.shape))

    nodes, before = list(t.walk(term)), value(game)
    named = any(getattr(node, "hide", None) or getattr(node, "links", None) for node in nodes)
    # With links, the lemmas shift and swap only in ways that leave those alone.
    declared = t.invariance([term]) & (Invariance.ACTIONS if named else Invariance.ALL)
    for kind, changed, carry in (change for change in changes(game, GENERAL, rng) if change[0] in declared):
        expected = carry(before) if isinstance(before, np.ndarray) else before
        assert np.array_equal(value(changed), expected), (kind, term.text)
    return list(declared)


def using(question, lemmas):
    return replace(question, without=frozenset(LEMMAS) - {lemma.name for lemma in lemmas})


def infimum(question):
    """The values that no game has, by Z3 and linear programs, with the lemmas that the question allows."""
    query, bound = Query(question, Budget(), IN_LONG_PROOFS), ANYTHING
    solver = Reals(query.model)
    for case in query.cases:
        while witness := query.find(solver, case.formulas, bound):
            pattern = Pattern(Query(question, Budget(), AS_LABELLED), witness, question.value(witness))
            bound = Bound(pattern.limit, pattern.readable(pattern.limit) is None)
    return bound


def lemma_sets(question):
    """Each lemma that serves the question, with just what it needs; and then all of them together."""
    active = serving(question, IN_LONG_PROOFS)

    def closure(lemma):
        return {lemma}.union(*(closure(LEMMAS[name]) for name in lemma.needs))

    return [*map(closure, active), set(active)]


def check_infimum(question):
    """The infimum is that of the plain model under every lemma, and no lemma's floor lies above it."""
    plain = infimum(using(question, ()))
    # A query's witnesses are judged exactly, so a lemma can only lose some. Then none would come this near.
    near = plain if plain.finite is None else Bound(plain.finite + F(plain.inclusive, 10**9), True)
    for lemmas in lemma_sets(question):
        query = Query(using(question, lemmas), Budget(), IN_LONG_PROOFS)
        solver = Reals(query.model)
        found = any(query.find(solver, case.formulas, near) for case in query.cases)
        assert found == (plain != ANYTHING), sorted(lemma.name for lemma in lemmas)
    assert floor(question).bound <= plain == infimum(question)
    check_outlines(question, near)
    return {lemma.name for lemma in serving(question, IN_LONG_PROOFS)}


def check_outlines(question, reached):
    """Some game has a Q within `reached`, so its depth has an outline, however few levels are told apart."""
    if LEVELS.usable(question) and (depth := Scale.of(question).depth(reached)) > 0:
        for top in {1, (depth + 1) // 2, depth}:
            assert Flags(Outline(question, Budget(), depth, top).model).solve() is not None, "levels"


def labellings(witness, game_class):
    """The witness with its actions and its players renumbered in every way that keeps its shape."""
    shape = witness.game.shape
    for order in permutations(range(len(shape))):
        if tuple(shape[i] for i in order) == shape:
            moved = Witness(
                with_players(witness.game, order), witness.proxy and with_players(witness.proxy, order)
            )
            yield from (
                select(moved, game_class, actions)
                for actions in product(*map(permutations, map(range, shape)))
            )


def check_admitted(question, witness):
    """Under all lemmas, some labelling of the witness lies in some case, at its own value and not below."""
    value, query = question.value(witness), Query(question, Budget(), IN_LONG_PROOFS)
    copies = [x for x in labellings(witness, question.space.game_class) if question.value(x) == value]
    pinned = [some(map(query.unknowns.equal_to, copies)), some(every(case.formulas) for case in query.cases)]
    solver = Reals(query.model)
    assert query.find(solver, pinned, Bound(value, True) if question.objective else ANYTHING), witness
    check_outlines(question, Bound(value, True))
    if question.objective:
        assert query.find(solver, pinned, Bound(value)) is None, witness
        assert not floor(question).bound.covers(value), witness


def objective(game_class, measure, concept, evaluator="max", shape="2x2", epsilon=F(1, 10), hide="1:2"):
    space = Space.parse(game_class, shape, epsilon, hide)
    return Question(Objective.of(measure, concept), space, parse_evaluator(evaluator))
