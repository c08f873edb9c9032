"""All that is known of one game under one set of failed links."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from types import MappingProxyType
from typing import Any

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.pne import PNE
from cxsearch.concepts.impaired import NO_EVALUATOR
from cxsearch.concepts.logit import Stationary, parse_beta, parse_drop, stationary
from cxsearch.concepts.quality import Failure, Measure, Sets, check_meaning, extreme
from cxsearch.concepts.registry import parse_concept, standard
from cxsearch.concepts.solutions import profiles_of
from cxsearch.display import Displayed
from cxsearch.dynamics.failures import Outage, States
from cxsearch.dynamics.play import check_moves
from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.errors import InputError, brief
from cxsearch.formats.json_game import labels_to_json
from cxsearch.games import exact, space
from cxsearch.games.evaluators import (
    DEFAULT_EVALUATORS,
    MAX,
    Evaluator,
    EvaluatorLike,
    name_of,
    parse_evaluators,
)
from cxsearch.games.evaluators.absent import ABSENT
from cxsearch.games.exact import Mask, Number
from cxsearch.games.four_cycles import FourCycle, four_cycle
from cxsearch.games.game import Game
from cxsearch.games.links import HideLike, default_hide, parse_hide, parse_links
from cxsearch.games.reduction import remarks
from cxsearch.games.shapes import Profile
from cxsearch.language.evaluate import arithmetic
from cxsearch.language.tree import Op


@dataclass(frozen=True, eq=False)
class Outcome:
    """Where play ends up in one game. A set is None if it differs among the evaluators of a family."""

    masks: Mapping[str, Mask | None] = field(repr=False)
    logit: tuple[Stationary, ...]
    """One for each β; none for a family, which leaves the sizes of the proxies open."""
    poa: Fraction | None
    """The worst W of an equilibrium over the best of all profiles."""
    pos: Fraction | None

    def _members(self, concept: str) -> frozenset[Profile] | None:
        mask = self.masks[concept]
        return None if mask is None else frozenset(profiles_of(mask))

    @property
    def pne(self) -> frozenset[Profile] | None:
        return self._members("pne")

    @property
    def abr(self) -> frozenset[Profile] | None:
        return self._members("abr")

    @property
    def ss(self) -> frozenset[Profile] | None:
        return self._members("ss")


@dataclass(frozen=True, eq=False)
class Reduction(Outcome):
    """The outcome under one evaluator. For a family, Q under SS is an upper bound."""

    evaluator: str | None
    """None under last-seen."""
    q_minus: Mapping[str, Fraction | None]
    q_plus: Mapping[str, Fraction | None]
    failure: Failure = field(repr=False)

    @property
    def notes(self) -> list[str]:
        """In what ways the evaluator falls short of Definition 1."""
        game = self.failure.game
        return remarks(self.failure.evaluator, parse_links(self.failure.hide, game.players), game.shape)


@dataclass(frozen=True, eq=False)
class Analysis(Displayed):
    game: Game
    hide: str
    epsilon: Fraction
    """The least ε of Definition 4, maximised over the links."""
    classes: tuple[str, ...]
    """The classes that the game belongs to with its W."""
    cycle: FourCycle | None
    """The proof that there is no exact potential."""
    nominal: Outcome
    results: tuple[Reduction, ...]
    dynamics: Dynamics = PAPER
    drop: Fraction | None = None
    """The chance that a link is down, if it is down only at times."""

    @property
    def potential(self) -> bool:
        """Whether the game has an exact potential, be it W or not."""
        return self.cycle is None

    def worst(self, concept: str | None = None) -> tuple[Reduction, str]:
        """The evaluator and the concept with the worst Q⁻, and then the worst Q⁺: the case to explain."""
        sign = -1 if self.game.costs else 1

        def harm(case: tuple[Reduction, str]) -> list[tuple[bool, Fraction]]:
            values = case[0].q_minus[case[1]], case[0].q_plus[case[1]]
            return [(q is None, min(sign * (q or Fraction(0)), Fraction(sign))) for q in values]

        return min(
            ((r, c) for c in ([concept] if concept else ["abr", "ss"]) for r in self.results), key=harm
        )

    def to_json(self) -> dict[str, Any]:
        how, cycle = self.game.normalisation, self.cycle
        return {
            "shape": list(self.game.shape),
            "labels": labels_to_json(self.game.labels),
            "hide": self.hide,
            **self.dynamics.named,
            "drop": exact.text(self.drop),
            "epsilon": str(self.epsilon),
            "welfare": {"source": how.source, "shift": str(how.shift), "scale": str(how.scale)},
            "costs": self.game.costs,
            "potential": self.potential,
            "classes": list(self.classes),
            "four_cycle": cycle
            and {"profiles": cycle.profiles, "movers": cycle.movers, "gains": list(map(str, cycle.gains))},
            "nominal": _outcome_json(self.nominal),
            "results": [
                {
                    "evaluator": result.evaluator,
                    **({"notes": result.notes} if result.notes else {}),
                    **_outcome_json(result),
                    "q_minus": {concept: exact.text(q) for concept, q in result.q_minus.items()},
                    "q_plus": {concept: exact.text(q) for concept, q in result.q_plus.items()},
                    **(
                        {"sorted_dominance": bool(result.failure.reduced)} if result.failure.certified else {}
                    ),
                }
                for result in self.results
            ],
        }


def _outcome_json(outcome: Outcome) -> dict[str, Any]:
    document: dict[str, Any] = {c: None if m is None else profiles_of(m) for c, m in outcome.masks.items()}
    document |= {"poa": exact.text(outcome.poa), "pos": exact.text(outcome.pos)}
    if outcome.logit:
        document["logit"] = [
            {
                "beta": str(run.beta),
                "floating_point": True,
                "expected_welfare": run.welfare,
                "distribution": run.distribution.tolist(),
            }
            for run in outcome.logit
        ]
    return document


def analyze(
    game: Game,
    evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None = None,
    *,
    hide: HideLike | None = None,
    concept: str | None = None,
    beta: Number | Iterable[Number] = (),
    rule: str | None = None,
    failure: str | None = None,
    drop: Number | None = None,
) -> Analysis:
    """The sets and Q of `game` under each evaluator, and each β.

    The evaluators are max, min, mean and sum by default, or absent if the game has resources.
    The links are 1:2 by default, or none if there is one player. `concept` is recorded besides the usual
    three. `drop` matters only at a finite β.
    """
    if not isinstance(game, Game):
        raise InputError(f"analyze takes a Game, not {brief(game)}; use load(path) or paper_game(name)")
    betas = [
        parse_beta(b) for b in ([beta] if isinstance(beta, str) or not isinstance(beta, Iterable) else beta)
    ]
    hide, sets = default_hide(game.players) if hide is None else parse_hide(hide), Sets(game)
    dynamics, chance = PAPER.given(rule, failure), parse_drop(drop)
    learning, permanent = dynamics.rule, dynamics.outage is Outage.PERMANENT
    if drop is not None and permanent:
        raise InputError(
            "drop is the chance that a link is down, so the failure must be intermittent or last-seen"
        )
    asked = [] if concept is None else [parse_concept(concept, learning)]
    concepts = list(dict.fromkeys([*standard(learning), *asked]))
    failures = [Failure(sets, f, hide, dynamics=dynamics) for f in _evaluators(game, evaluator, dynamics)]
    # The cheap steps that can refuse come before the costly ones.
    if dynamics != PAPER:
        check_moves(States(game.shape, parse_links(hide, game.players), dynamics.outage), learning)
    for each, own in product(asked or [ABR.under(learning)], failures):
        check_meaning(each, dynamics.outage, own.certified)
    epsilon, logit = space.epsilon(game, hide), tuple(stationary(game, b, learning) for b in betas)
    return Analysis(
        game,
        hide,
        epsilon,
        tuple(dict.fromkeys(game_class.name for game_class in space.classes_of(game))),
        four_cycle(game),
        Outcome(MappingProxyType({c.name: sets[c] for c in concepts}), logit, *_prices(game, sets[PNE])),
        tuple(_reduction(own, concepts, betas, chance) for own in failures),
        dynamics,
        None if permanent else chance,
    )


def _evaluators(
    game: Game, given: EvaluatorLike | Iterable[EvaluatorLike] | None, dynamics: Dynamics
) -> tuple[Evaluator, ...]:
    if dynamics.outage.uses_proxies:
        return parse_evaluators(given, [ABSENT.name] if game.structure else DEFAULT_EVALUATORS)
    if parse_evaluators(given, ()):
        raise InputError(NO_EVALUATOR)
    return (MAX,)


def _prices(game: Game, equilibria: Mask | None) -> tuple[Fraction | None, Fraction | None]:
    best = game.welfare.min() if game.costs else game.welfare.max()
    poa, pos = (arithmetic(Op.DIV, extreme(game, equilibria, greatest), best) for greatest in (False, True))
    return poa, pos


def _reduction(failure: Failure, concepts: list[Concept], betas: list[Fraction], drop: Fraction) -> Reduction:
    sized, dynamics = None if failure.certified else failure.played, failure.dynamics
    q_minus, q_plus = (MappingProxyType({c.name: failure.bound(m, c) for c in concepts}) for m in Measure)
    return Reduction(
        MappingProxyType({c.name: failure.states(c) for c in concepts}),
        tuple(stationary(sized, b, dynamics.rule, drop) for b in betas) if sized else (),
        *_prices(failure.game, failure.states(PNE)),
        name_of(failure.evaluator) if dynamics.outage.uses_proxies else None,
        q_minus,
        q_plus,
        failure,
    )
