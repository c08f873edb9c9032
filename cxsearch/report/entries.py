"""What there is to show of an archived entry, besides its description."""

from cxsearch.archive.certificate_finding import CertificateFinding
from cxsearch.archive.construction_finding import ConstructionFinding
from cxsearch.archive.entry import Entry
from cxsearch.archive.finding import Finding
from cxsearch.archive.formula_finding import FormulaFinding
from cxsearch.concepts.concept import Concept
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.errors import InputError
from cxsearch.formats.json_game import NO_SINGLE_GAME
from cxsearch.report import anarchy, constructions, formulas
from cxsearch.report.explanation import concept_of, explain, game_part
from cxsearch.report.paper import explained_latex, results_latex
from cxsearch.report.sections import Part


def part_of(entry: Entry) -> Part:
    match entry:
        case Finding():
            game = game_part(entry.game)
            return Part(game.title, [*game.sections, *explain(entry.failure, concept_in(entry))])
        case ConstructionFinding():
            return Part("", constructions.sections(entry.result))
        case CertificateFinding():
            return Part("", anarchy.sections(entry.result.question, entry.price))
        case FormulaFinding():
            return Part("", formulas.sections(entry.result))
    return Part("", [])


def latex_of(entry: Entry) -> bytes:
    if isinstance(entry, Finding):
        return explained_latex(entry.game, [Part("", explain(entry.failure, concept_in(entry)))])
    if isinstance(entry, ConstructionFinding | CertificateFinding | FormulaFinding):
        return results_latex([entry.result])
    raise InputError(f"{entry.path}: {NO_SINGLE_GAME[entry.kind]}")


def concept_in(finding: Finding) -> Concept:
    return concept_of(finding.restated) if finding.restated else ABR
