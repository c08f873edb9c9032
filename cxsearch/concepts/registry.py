"""The concepts by name."""

from cxsearch.concepts import definitions
from cxsearch.concepts.concept import Concept
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.pne import PNE
from cxsearch.concepts.definitions.ss import SS
from cxsearch.discovery import instances
from cxsearch.dynamics.rules import LOGIT, Rule
from cxsearch.errors import choice

STANDARD = (PNE, ABR, SS)
"""The paper's three, which every analysis and every finding records."""
CONCEPTS = {concept.name: concept for concept in (*STANDARD, *instances(definitions, Concept))}


def parse_concept(name: object, rule: Rule = LOGIT) -> Concept:
    return name if isinstance(name, Concept) else CONCEPTS[choice("concept", name, CONCEPTS)].under(rule)


def standard(rule: Rule) -> list[Concept]:
    return [concept.under(rule) for concept in STANDARD]
