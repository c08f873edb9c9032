"""Learning rules: who revises at each step, and how she chooses."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from cxsearch.dynamics.choices import Choice, Metropolis, Mistakes
from cxsearch.dynamics.failures import Outage, parse_outage
from cxsearch.errors import choice


class Revisers(Enum):
    ONE = "one player"
    ANY = "any set of players"
    ALL = "all players"


@dataclass(frozen=True)
class Rule:
    name: str
    revisers: Revisers = field(default=Revisers.ONE, repr=False)
    """If several revise at once, their resistances add up."""
    choice: Choice = field(default=Choice(), repr=False)

    def __str__(self) -> str:
        return self.name


LOGIT = Rule("logit")
RULES = {
    rule.name: rule
    for rule in (
        LOGIT,
        Rule("independent", Revisers.ANY),
        Rule("synchronous", Revisers.ALL),
        Rule("metropolis", choice=Metropolis()),
        Rule("mistakes", choice=Mistakes()),
    )
}


def parse_rule(name: object) -> Rule:
    return name if isinstance(name, Rule) else RULES[choice("rule", name, RULES)]


@dataclass(frozen=True)
class Dynamics:
    """A rule, and the way in which the links fail."""

    rule: Rule = LOGIT
    outage: Outage = Outage.PERMANENT

    def given(self, rule: object = None, failure: object = None) -> "Dynamics":
        """These, but for what is given."""
        return Dynamics(
            self.rule if rule is None else parse_rule(rule),
            self.outage if failure is None else parse_outage(failure),
        )

    @property
    def named(self) -> dict[str, str]:
        return {"rule": self.rule.name, "failure": self.outage.value}

    @property
    def options(self) -> dict[str, Any]:
        """What differs from the paper, as a command line or a finding's scope names it."""
        return {key: name for key, name in self.named.items() if name != PAPER.named[key]}

    @property
    def text(self) -> str:
        """The same in words; empty for the paper's."""
        return " and ".join(f"the {key} {name}" for key, name in self.options.items())


PAPER = Dynamics()
