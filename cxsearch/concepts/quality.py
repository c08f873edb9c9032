"""Q⁻ and Q⁺ (equations 7 and 8) of one game under one failure."""

from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.impaired import NO_EVALUATOR, Impaired, Played, needs_permanent
from cxsearch.concepts.long_run import LongRun
from cxsearch.concepts.registry import parse_concept
from cxsearch.dynamics.failures import Outage
from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.errors import InputError, choice
from cxsearch.games import exact
from cxsearch.games.evaluators import EvaluatorLike, Family, parse_evaluator
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.links import HideLike, parse_hide, parse_links
from cxsearch.games.reduction import reduce, sorted_dominance


class Side(NamedTuple):
    """The best or the worst W in a concept's set."""

    greatest: bool
    concept: Concept


class Measure(StrEnum):
    MINUS = "q-minus"
    PLUS = "q-plus"

    def sides(self, concept: Concept, enveloped: bool = False) -> tuple[Side, Side]:
        """The definition of Q: its numerator, in the reduced game, and its denominator, in the nominal one.

        If `enveloped`, the numerator is the best welfare in the concept's envelope, which gives an upper
        bound.
        """
        minus = self is Measure.MINUS
        after = Side(True, concept.envelope) if enveloped and concept.envelope else Side(minus, concept)
        return after, Side(not minus, concept)


def parse_measure(name: object) -> Measure:
    return Measure(choice("measure", name, [measure.value for measure in Measure]))


def extreme(game: Game, states: Mask | None, greatest: bool) -> Fraction | None:
    """The best or the worst W in a set; None if the set is empty or unknown. A great cost is bad."""
    if states is None or not states.any():
        return None
    welfare = game.welfare.numerators[states]
    return exact.scalar(welfare.max() if greatest != game.costs else welfare.min()) / game.unit


class Sets:
    """The solution sets of one game, each computed once."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._known: dict[Concept, Mask] = {}

    def __getitem__(self, concept: Concept) -> Mask:
        if concept not in self._known:
            self._known[concept] = concept.solve(self.game)
        return self._known[concept]


class Failure:
    """A game whose links have failed.

    With a family for an evaluator and a `proxy`, that is the reduced game. With a family and no proxy,
    `certified` is true: the answers hold for all acceptable evaluators at once, or are None.
    """

    def __init__(
        self,
        game: Game | Sets,
        evaluator: EvaluatorLike,
        hide: HideLike = "1:2",
        proxy: Game | None = None,
        coupling: str | None = None,
        dynamics: Dynamics = PAPER,
    ) -> None:
        self.dynamics, self._known = dynamics, dict[Concept, Mask]()
        self.nominal = game if isinstance(game, Sets) else Sets(game)
        self.game = self.nominal.game
        self.evaluator = parse_evaluator(evaluator)
        self.hide = parse_hide(hide)
        self.proxy, self.coupling = proxy, coupling or self.hide
        self.certified = isinstance(self.evaluator, Family) and proxy is None
        if self.certified:
            check_certifiable(self.evaluator)

    @property
    def enveloped(self) -> bool:
        """Whether Q is given as an upper bound. With costs the envelope would bound it from below."""
        return self.certified and not self.game.costs and self.dynamics.outage is Outage.PERMANENT

    @cached_property
    def reduced(self) -> Sets | None:
        """G_f. When certified, a game with the best replies of every G_f, if they all have the same."""
        if self.certified:
            return (
                Sets(reduce(self.game, "max", self.hide)) if sorted_dominance(self.game, self.hide) else None
            )
        return Sets(self.proxy or reduce(self.game, self.evaluator, self.hide))

    @cached_property
    def played(self) -> Played | None:
        """What is played after the failure. None where `reduced` is, if that is needed."""
        outage, links = self.dynamics.outage, parse_links(self.hide, self.game.players)
        if not outage.uses_proxies:
            return Impaired(self.game, links, outage, None)
        if self.reduced is None or outage is Outage.PERMANENT:
            return None if self.reduced is None else self.reduced.game
        return Impaired(self.game, links, outage, self.reduced.game)

    def states(self, concept: Concept) -> Mask | None:
        """The set after the failure; None if it has no meaning there, or is not known."""
        if isinstance(self.played, Impaired):
            unsized = self.certified and self.played.reduced is not None
            if not isinstance(concept, LongRun) or (unsized and not concept.by_best_replies):
                return None
            if concept not in self._known:
                self._known[concept] = concept.solve(self.played)
            return self._known[concept]
        if self.reduced is None:
            return None
        if self.certified and not concept.by_best_replies:
            return concept.solve_by_replies(self.reduced.game)
        return self.reduced[concept]

    def quality(self, measure: Measure, concept: Concept, enveloped: bool = False) -> Fraction | None:
        after, before = measure.sides(concept, enveloped)
        if (top := extreme(self.game, self.states(after.concept), after.greatest)) is None:
            return None
        bottom = extreme(self.game, self.nominal[before.concept], before.greatest)
        return top / bottom if bottom else None

    def bound(self, measure: Measure, concept: Concept) -> Fraction | None:
        """Q; or, where best replies are all that is known, the upper bound from the concept's envelope."""
        return self.quality(measure, concept, enveloped=self.enveloped)


def check_certifiable(evaluator: object) -> None:
    if evaluator is Family.PROXY:
        raise InputError(
            "nothing about one game holds for all proxy tables at once; "
            "use 'every', or hunt a claim with 'every-proxy'"
        )


def check_meaning(concept: Concept, outage: Outage, certified: bool) -> None:
    """Refuse a set after a failure that has no meaning, or that is never known."""
    if outage is not Outage.PERMANENT and not isinstance(concept, LongRun):
        raise InputError(needs_permanent(concept.name, outage))
    enveloped = concept.envelope and outage is Outage.PERMANENT
    if certified and isinstance(concept, LongRun) and not (concept.by_best_replies or enveloped):
        raise InputError(
            f"sorted dominance fixes only best replies, and {concept} depends on more under "
            f"{Dynamics(concept.rule, outage).text}; name single evaluators in place of the family"
        )


def _quality(
    measure: Measure,
    game: Game,
    evaluator: EvaluatorLike | None,
    name: str,
    hide: HideLike,
    dynamics: Dynamics,
) -> Fraction | None:
    if evaluator is not None and not dynamics.outage.uses_proxies:
        raise InputError(NO_EVALUATOR)
    failure = Failure(game, "max" if evaluator is None else evaluator, hide, dynamics=dynamics)
    check_meaning(concept := parse_concept(name, dynamics.rule), dynamics.outage, failure.certified)
    return failure.bound(measure, concept)


def q_minus(
    game: Game,
    evaluator: EvaluatorLike | None = None,
    concept: str = "abr",
    hide: HideLike = "1:2",
    *,
    rule: str = "logit",
    failure: str = "permanent",
) -> Fraction | None:
    """The best welfare after the failure over the worst before it; None where undefined.

    The evaluator is max by default. For `every`, this is a bound that holds for all acceptable evaluators,
    and None without sorted dominance.
    """
    return _quality(Measure.MINUS, game, evaluator, concept, hide, PAPER.given(rule, failure))


def q_plus(
    game: Game,
    evaluator: EvaluatorLike | None = None,
    concept: str = "abr",
    hide: HideLike = "1:2",
    *,
    rule: str = "logit",
    failure: str = "permanent",
) -> Fraction | None:
    """The worst welfare after the failure over the best before it; None where undefined."""
    return _quality(Measure.PLUS, game, evaluator, concept, hide, PAPER.given(rule, failure))
