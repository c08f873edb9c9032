"""Q⁻ and Q⁺ (equations 7 and 8) of one game under one failure."""

from fractions import Fraction
from functools import cached_property

from cxsearch.concepts.solutions import class_labels, parse_concept, solve
from cxsearch.errors import InputError, choice
from cxsearch.games import exact
from cxsearch.games.evaluators import EvaluatorLike, Family, parse_evaluator
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.links import HideLike, parse_hide
from cxsearch.games.reduction import reduce, sorted_dominance

MEASURES = ("q-minus", "q-plus")


def parse_measure(name: object) -> str:
    return choice("measure", name, MEASURES)


def best(game: Game, states: Mask | None) -> Fraction | None:
    """The greatest welfare in a set; None if the set is empty or unknown."""
    if states is None or not states.any():
        return None
    return exact.scalar(game.welfare.numerators[states].max()) / game.unit


def worst(game: Game, states: Mask | None) -> Fraction | None:
    if states is None or not states.any():
        return None
    return exact.scalar(game.welfare.numerators[states].min()) / game.unit


class Sets:
    """The solution sets of one game, each computed once."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._known: dict[str, Mask] = {}

    def __getitem__(self, concept: str) -> Mask:
        if concept not in self._known:
            self._known[concept] = solve(self.game, concept)
        return self._known[concept]


class Failure:
    """A game whose links have failed.

    With a family for an evaluator and a `proxy`, that is the reduced game. With a family and no proxy,
    `certified` is true: the answers hold for all acceptable evaluators at once, or are None.
    """

    def __init__(
        self, game: Game | Sets, evaluator: EvaluatorLike, hide: HideLike = "1:2", proxy: Game | None = None
    ) -> None:
        self.nominal = game if isinstance(game, Sets) else Sets(game)
        self.game = self.nominal.game
        self.evaluator = parse_evaluator(evaluator)
        self.hide = parse_hide(hide)
        self.proxy = proxy
        self.certified = isinstance(self.evaluator, Family) and proxy is None
        if self.certified:
            check_certifiable(self.evaluator)

    @cached_property
    def reduced(self) -> Sets | None:
        """G_f. When certified, a game with the best replies of every G_f, if they all have the same."""
        if self.certified:
            return (
                Sets(reduce(self.game, "max", self.hide)) if sorted_dominance(self.game, self.hide) else None
            )
        return Sets(self.proxy or reduce(self.game, self.evaluator, self.hide))

    def states(self, concept: str) -> Mask | None:
        """The set in the reduced game."""
        if self.reduced is None:
            return None
        if self.certified and concept == "ss":
            # Which class is stable depends on the proxies' sizes, unless there is only one.
            return self.reduced["abr"] if class_labels(self.reduced.game).max() == 1 else None
        return self.reduced[concept]

    def quality(self, measure: str, concept: str) -> Fraction | None:
        return self._ratio(measure, self.states(concept), concept)

    def bound(self, measure: str, concept: str, via_abr: bool = False) -> Fraction | None:
        """Q itself; but if certified or `via_abr`, a Q under SS is bounded above by ABR's best welfare."""
        if (self.certified or via_abr) and concept == "ss":
            return self._ratio(measure, self.states("abr"), concept, optimistic=True)
        return self.quality(measure, concept)

    def _ratio(
        self, measure: str, states: Mask | None, concept: str, optimistic: bool = False
    ) -> Fraction | None:
        top = (best if measure == "q-minus" or optimistic else worst)(self.game, states)
        if top is None:
            return None
        bottom = (worst if measure == "q-minus" else best)(self.game, self.nominal[concept])
        return top / bottom if bottom else None


def check_certifiable(evaluator: object) -> None:
    if evaluator is Family.PROXY:
        raise InputError(
            "nothing about one game holds for all proxy tables at once; "
            "use 'every', or hunt a claim with 'every-proxy'"
        )


def q_minus(
    game: Game, evaluator: EvaluatorLike = "max", concept: str = "abr", hide: HideLike = "1:2"
) -> Fraction | None:
    """The best welfare after the failure over the worst before it; None where undefined.

    For `every`, a bound that holds for all acceptable evaluators; None without sorted dominance.
    """
    return Failure(game, evaluator, hide).bound("q-minus", parse_concept(concept))


def q_plus(
    game: Game, evaluator: EvaluatorLike = "max", concept: str = "abr", hide: HideLike = "1:2"
) -> Fraction | None:
    """The worst welfare after the failure over the best before it; None where undefined."""
    return Failure(game, evaluator, hide).bound("q-plus", parse_concept(concept))
