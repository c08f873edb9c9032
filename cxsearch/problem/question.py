"""What a search is asked, and the exact judgement of a game offered as its answer."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from cxsearch.concepts.long_run import LongRun
from cxsearch.concepts.quality import Failure, check_certifiable, check_meaning
from cxsearch.dynamics.failures import States
from cxsearch.dynamics.play import check_moves
from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.errors import ShapeError
from cxsearch.games.evaluators import MAX, Evaluator, Family, name_of
from cxsearch.games.evaluators.absent import ABSENT, no_structure
from cxsearch.games.evaluators.single import Custom, Single
from cxsearch.games.game import Game
from cxsearch.games.game_class import GameClass
from cxsearch.games.invariance import Invariance
from cxsearch.games.links import Links, hidden_shapes, parse_links, players_named
from cxsearch.games.reduction import admits, remarks
from cxsearch.games.shapes import Shape, shape_text
from cxsearch.games.space import Space
from cxsearch.games.structured_class import StructuredClass
from cxsearch.language import tree as t
from cxsearch.language.evaluate import Evaluation
from cxsearch.language.expand import expand
from cxsearch.problem import subjects
from cxsearch.problem.sense import Sense
from cxsearch.problem.subjects import (
    ALWAYS,
    Claim,
    Objective,
    Subject,
    enveloped,
    is_python,
    links_named,
    terms,
    uses_evaluator,
)

MAX_SEARCH_MOVES = 200_000

T = TypeVar("T", bound=t.Node)


def players_needed(subject: Subject, game_class: GameClass, *link_sets: str | None) -> int:
    """The highest player that the subject, the class or the links name."""
    texts = [*filter(None, link_sets), *(text for _, text in links_named(subject))]
    return max(subjects.players_named(subject), game_class.players_named, *map(players_named, texts))


@dataclass(frozen=True)
class Witness:
    game: Game
    proxy: Game | None = None
    """The reduced game, where a claim about a family is refuted by one table of proxies."""


@dataclass(frozen=True)
class Question:
    """A subject, over one space, under one evaluator."""

    subject: Subject
    space: Space
    evaluator: Evaluator
    without: frozenset[str] = frozenset()
    """The lemmas that its proofs may not use."""
    dynamics: Dynamics = PAPER
    """The subject is read under these, whatever it was read under before."""

    def __post_init__(self) -> None:
        """Refuse what does not fit the shape, as far as that is quick. `check` does the rest."""
        space = self.space
        if any(x.dynamics != self.dynamics and x.text != ALWAYS.text for x in self.subject.expressions):
            vars(self)["subject"] = self.subject.under(self.dynamics)
        named = [(None, space.hide), (None, space.coupling or space.hide), *links_named(self.subject)]
        for node, text in named:
            if (needed := players_named(text)) > space.players:
                has = f"shape {shape_text(space.shape)} has {space.players} player(s)"
                message = f"Player {needed} is named, but {has}"
                raise node.place.error(message, ShapeError) if node and node.place else ShapeError(message)
        for node in (
            node for node in self.nodes if isinstance(node, t.Reduced) and node.hide and node.by_own_evaluator
        ):
            if isinstance(self.evaluator, Family | Custom) and node.place:
                raise node.place.error(
                    f"other links need one named evaluator, not {name_of(self.evaluator)}; "
                    f'write reduced("max", "{node.hide}")'
                )
        for f, links in self.reductions:
            if f == ABSENT and not isinstance(space.game_class, StructuredClass):
                raise no_structure(f"the class {space.game_class}")
            if isinstance(f, Single):
                for hidden in hidden_shapes(links, space.shape).values():
                    f.check(hidden)
        if self.certified:
            check_certifiable(self.evaluator)
            for _, solutions in t.sets_in(self.nodes):
                if isinstance(game := solutions.game, t.Reduced) and game.by_own_evaluator:
                    check_meaning(solutions.concept, game.outage, True)

    def check(self) -> "Question":
        """Refuse an index that is out of range, and a subject that is too large once it is written out."""
        self.space.game_class.check_search(self.space.shape)
        self.check_processes()
        for tree in self.subject.trees:
            self.expanded(tree)
        return self

    def expanded(self, term: T) -> T:
        return expand(term, self.space.shape)

    def check_processes(self) -> None:
        """Refuse any that its terms or its findings' records need, if it has too many moves."""
        space, own = self.space, t.Reduced(outage=self.dynamics.outage)
        needed = {(own, self.dynamics.rule)}
        for _, solutions in t.sets_in(self.nodes):
            if isinstance(solutions.concept, LongRun):
                game = solutions.game if isinstance(solutions.game, t.Reduced) else t.Reduced()
                needed.add((game, solutions.concept.rule))
        for game, rule in (pair for pair in needed if Dynamics(pair[1], pair[0].outage) != PAPER):
            states = States(space.shape, parse_links(game.hide or space.hide, space.players), game.outage)
            check_moves(states, rule, MAX_SEARCH_MOVES, "a search or a finding", all_of_them=True)

    @property
    def reductions(self) -> list[tuple[Evaluator, Links]]:
        """The question's own failure, and those that its terms name."""
        space, named = self.space, (node for node in self.nodes if isinstance(node, t.Reduced))
        others = (
            (x.evaluator or self.evaluator, parse_links(x.hide or space.hide, space.players)) for x in named
        )
        return list(dict.fromkeys([(self.evaluator, space.links), *others]))

    @property
    def remarks(self) -> list[str]:
        """In what ways its evaluators fall short of Definition 1, and what else may surprise."""
        found = [remark for f, links in self.reductions for remark in remarks(f, links, self.space.shape)]
        if self.space.game_class.costs and isinstance(self.objective, t.Quality):
            found.append(
                f"with costs a greater Q is worse; for the worst game, maximize {self.objective_text}"
            )
        return found

    @property
    def objective_text(self) -> str:
        assert isinstance(self.subject, Objective)
        return self.subject.source.text

    @property
    def evaluator_name(self) -> str | None:
        """None if nothing depends on it."""
        return name_of(self.evaluator) if uses_evaluator(self.subject) else None

    @property
    def sense(self) -> Sense:
        return self.subject.sense if isinstance(self.subject, Objective) else Sense.LEAST

    @property
    def players_needed(self) -> int:
        return players_needed(self.subject, self.space.game_class, self.space.hide, self.space.coupling)

    @property
    def certified(self) -> bool:
        """Whether one game must serve a whole family at once, by sorted dominance."""
        universal = isinstance(self.subject, Claim) and not self.subject.exists
        return isinstance(self.evaluator, Family) and not universal

    @property
    def needs_proxy(self) -> bool:
        return isinstance(self.evaluator, Family) and not self.certified

    @property
    def encodable(self) -> bool:
        """Whether a solver can read it: nothing in it is a Python function."""
        return not (isinstance(self.evaluator, Custom) or is_python(self.subject))

    @cached_property
    def objective(self) -> t.NumberTerm | None:
        """What is minimised; None for a claim. If certified, Q is bounded by its concept's envelope."""
        if not isinstance(self.subject, Objective):
            return None
        bounded = self.certified and not self.space.game_class.costs
        return enveloped(self.subject.term) if bounded else self.subject.term

    @property
    def bounds_objective(self) -> bool:
        """Whether a witness's value is only an upper bound on the objective as it was asked."""
        return isinstance(self.subject, Objective) and self.objective != self.subject.term

    def enveloped(self) -> "Question":
        """The question of an upper bound on the objective that goes by best replies, if there is one."""
        if self.space.game_class.costs:
            return self
        if not isinstance(self.subject, Objective) or enveloped(self.subject.term) == self.objective:
            return self
        return replace(self, subject=replace(self.subject, term=enveloped(self.subject.term)))

    @cached_property
    def nodes(self) -> list[t.Node]:
        return [*terms(self.subject), *(t.walk(self.objective) if self.objective else ())]

    @cached_property
    def link_sets(self) -> list[Links]:
        """The question's own links, and those that its terms name."""
        named = (parse_links(text, self.space.players) for _, text in links_named(self.subject))
        return sorted({self.space.links, self.space.coupled, *named})

    @cached_property
    def subject_invariance(self) -> Invariance:
        """The changes that no term can notice, as long as the reduced game changes with the nominal one."""
        return Invariance.NONE if is_python(self.subject) else t.invariance(self.nodes)

    @cached_property
    def invariance(self) -> Invariance:
        """The changes that turn every witness into a witness with the same value."""
        # Sorted dominance compares payoffs along a line, just as max does.
        evaluator = MAX if self.certified else self.evaluator
        return self.space.game_class.invariance & evaluator.invariance & self.subject_invariance

    def at(self, shape: Shape) -> "Question":
        return replace(self, space=replace(self.space, shape=shape))

    def within(self, epsilon: Fraction | None) -> "Question":
        return replace(self, space=replace(self.space, epsilon=epsilon))

    def evaluation(self, witness: Witness) -> Evaluation:
        return Evaluation(
            Failure(
                witness.game,
                self.evaluator,
                self.space.hide,
                witness.proxy,
                self.space.coupling,
                self.dynamics,
            )
        )

    def admitted(self, witness: Witness) -> Evaluation | None:
        """The witness's evaluation, if it lies in the space and meets the assumption."""
        if witness.game not in self.space or (witness.proxy is not None) != self.needs_proxy:
            return None
        family = self.evaluator if isinstance(self.evaluator, Family) else None
        if family and witness.proxy and not admits(family, witness.game, witness.proxy, self.space.hide):
            return None
        evaluation = self.evaluation(witness)
        return evaluation if self.subject.assume.holds(evaluation) else None

    def value(self, witness: Witness) -> Fraction | None:
        """Exactly: the value that is minimised, 0 for a game that settles a claim, and None for any other."""
        if (evaluation := self.admitted(witness)) is None:
            return None
        if isinstance(self.subject, Objective):
            return self.subject.value(evaluation)
        return Fraction(0) if self.subject.test.holds(evaluation) is self.subject.exists else None
