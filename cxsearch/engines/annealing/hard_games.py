"""A Hypothesis strategy that anneals each game from a blank one as it draws it."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np
from hypothesis import strategies as st

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.quality import Measure
from cxsearch.concepts.registry import parse_concept
from cxsearch.engines.annealing import board, kernel, moves
from cxsearch.engines.annealing.run import Run
from cxsearch.engines.annealing.spells import CODES, depth_for, scored_set, spell
from cxsearch.errors import InputError
from cxsearch.games.evaluators import MAX, Evaluator, EvaluatorLike, parse_evaluator
from cxsearch.games.game import Game
from cxsearch.games.game_class import GameClass
from cxsearch.games.links import HideLike
from cxsearch.games.shapes import MAX_SEARCH_PROFILES, check_size
from cxsearch.games.space import Space, parse_class
from cxsearch.language import tree as t
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import Objective
from cxsearch_strategies.classes import Epsilons, Shapes, members, spaces, up_to

# What a run makes small, and into how many units it cuts ε. A small Q⁺ is made of ties, which need a coarse
# unit. A small Q⁻ is rarer, and needs a fine one to come near its limit.
_AIMS = ((Measure.PLUS, 1), (Measure.PLUS, 2), (Measure.MINUS, 2), *[(Measure.MINUS, 4)] * 5)
# So short a run does better if it is colder than the engine's.
_SPELLS, _SPELL_WORK, _COOLING = 3, 0.002, 0.7
# The profiles are dealt into this many lots at most. A lot whose byte is 0, as few are, is levelled down.
_LOTS = 32


def hard_games(
    *,
    game_class: str | GameClass = "potential",
    shape: Shapes = None,
    epsilon: Epsilons = "1/10",
    evaluator: EvaluatorLike = "max",
    concept: str = "abr",
    hide: HideLike = "1:2",
) -> st.SearchStrategy[Game]:
    """Members of the class whose Q⁻ or Q⁺ is small, under this evaluator and concept.

    The other options are those of `games`. Games shrink towards small shapes, coarse payoffs, and a W that is
    the same at most profiles.
    """
    if (parsed := parse_class(game_class)) not in board.CLASSES:
        raise InputError(f"hard_games takes the classes {', '.join(map(str, board.CLASSES))}, not {parsed}")
    if (sought := parse_concept(concept)) not in CODES:
        raise InputError(f"hard_games takes the concepts {', '.join(map(str, CODES))}, not {sought}")
    hard = partial(_hard, parse_evaluator(evaluator), sought)
    drawn = spaces(shape, epsilon, hide, parsed).flatmap(hard)
    # Loading the kernel in the middle of a test would trip Hypothesis's check for slow draws.
    _annealed(Question(Objective.of(Measure.MINUS, sought), Space.parse(parsed, (2, 2), None), MAX), 1, 0)
    return drawn


def _hard(evaluator: Evaluator, concept: Concept, space: Space) -> st.SearchStrategy[Game]:
    check_size(space.shape, MAX_SEARCH_PROFILES, "hard_games")
    if not board.can_move_in(space):
        return members(space)
    aims = [(Question(Objective.of(measure, concept), space, evaluator), units) for measure, units in _AIMS]
    runs = st.builds(lambda aim, seed: _annealed(*aim, seed), st.sampled_from(aims), up_to(2**32))
    lots = min(space.profiles, _LOTS)
    return st.builds(_levelled, runs, st.binary(min_size=lots, max_size=lots))


@lru_cache(256)
def _annealed(question: Question, units: int, seed: int) -> Run:
    """A run that stands at its worst game. Shrinking asks for the same one again and again."""
    q, space = question.objective, question.space
    assert isinstance(q, t.Quality)
    run = Run.start(question, units, seed, space.epsilon, depth_for(space.shape, space.epsilon, Fraction(1)))
    run.heat *= _COOLING
    spells = [spell(run, q, scored_set(question, seed, seed), _SPELL_WORK) for _ in range(_SPELLS)]
    return replace(run, tables=max(spells, key=lambda outcome: outcome[0])[1])


def _levelled(run: Run, draws: bytes) -> Game:
    """The run's game, with W at its least in the lots that drew 0, as far as ε allows that."""
    tables, rules = run.tables, run.rules
    for a in (a for a in range(run.space.profiles) if not draws[a % len(draws)]):
        changed, dirty = tables.copy(), np.zeros(kernel.TOUCHES * tables.size, np.int64)
        for row in range(len(tables)) if rules.game_class == board.GENERAL else [len(tables) - 1]:
            moves.bump(rules, changed, dirty, row, a, -changed[row, a])
        moves.fit(rules, changed, dirty, a, run.rng, False)
        tables = changed if moves.allowed(rules, changed, dirty, run.peak) else tables
    return board.as_game(run.space, tables, run.lift)
