"""For a price of anarchy, two actions each are enough. That turns one shape into all of them."""

from fractions import Fraction
from typing import NamedTuple

from cxsearch.dynamics.failures import Outage
from cxsearch.games.evaluators import name_of
from cxsearch.games.evaluators.absent import ABSENT
from cxsearch.games.structured_class import StructuredClass
from cxsearch.language import schemas as s
from cxsearch.language import tree as t
from cxsearch.language.evaluate import constant
from cxsearch.language.parse import parse
from cxsearch.lemmas.lemma import Lemma
from cxsearch.problem.question import Question
from cxsearch.problem.sense import Sense
from cxsearch.problem.subjects import ALWAYS, Objective

# A term with none of these is a number that the count of players alone decides.
_OF_THE_GAME = (t.GameTerm, t.SetTerm, t.ProfileTerm, t.Eps, t.Quotient, s.Profiles, s.Actions)


class PriceAsked(NamedTuple):
    text: str
    """`poa(G)` or `poa(Gf)`."""
    bound: Fraction | None = None
    """What a claim says that it never passes."""
    strict: bool = False


def price_asked(question: Question) -> PriceAsked | None:
    """None unless the subject is how bad a price of anarchy gets, or a claim that it gets no worse."""
    subject, costs = question.subject, question.space.game_class.costs
    if question.dynamics.outage is not Outage.PERMANENT:
        return None
    for text in ("poa(G)", "poa(Gf)"):
        if isinstance(subject, Objective):
            if subject.term == Objective.parse(text, sense=Sense.GREATEST if costs else Sense.LEAST).term:
                return PriceAsked(text)
        elif (
            isinstance(test := subject.test.tree, t.Compare) and test.op is not t.Op.EQ and not subject.exists
        ):
            price, other = (test.left, test.right) if costs else (test.right, test.left)
            fixed = not any(isinstance(node, _OF_THE_GAME) for node in t.walk(other))
            if price == parse(text, kind=t.NumberTerm) and fixed:
                bound = constant(question.expanded(other))
                return None if bound is None else PriceAsked(text, bound, test.op is t.Op.LT)
    return None


class TwoActions(Lemma):
    name = "two-actions"
    says = (
        "Take a worst equilibrium a and an optimum a*, and drop all actions but a_i and a*_i. An agent who "
        "takes the hidden ones to be absent is paid by the profile alone, so a is still an equilibrium, and "
        "both values of W are as they were. So a bound on the price of anarchy of the games with two actions "
        "each holds for all numbers of actions."
    )

    def hypothesis(self, question: Question) -> bool:
        return self.objection(question) is None

    def objection(self, question: Question) -> str | None:
        """Why it cannot serve the question."""
        space = question.space
        if self.name in question.without:
            return "it is switched off"
        if not isinstance(space.game_class, StructuredClass):
            return "it is for the classes covering, resource, congestion and submodular"
        if (asked := price_asked(question)) is None:
            verb, order = ("maximize", "<=") if space.game_class.costs else ("minimize", ">=")
            return (
                f'it holds only for the worst price of anarchy, as in {verb} "poa(Gf)" or the claim '
                f'"poa(Gf) {order} NUMBER", since dropping an action can change anything else'
            )
        if asked.text == "poa(Gf)" and space.links and question.evaluator != ABSENT:
            return f"under {name_of(question.evaluator)}, dropping a hidden action changes the proxies"
        if space.epsilon is not None or question.subject.assume != ALWAYS:
            return "it takes no bound on ε and no condition, which a game with fewer actions may break"
        return None
