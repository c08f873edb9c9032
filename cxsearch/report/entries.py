"""What there is to show of an archived entry, besides its description."""

from cxsearch.archive.certificate_finding import CertificateFinding
from cxsearch.archive.construction_finding import ConstructionFinding
from cxsearch.archive.entry import Entry
from cxsearch.archive.finding import Finding
from cxsearch.archive.formula_finding import FormulaFinding
from cxsearch.concepts.concept import Concept
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.report import anarchy, constructions, formulas
from cxsearch.report.explanation import Section, concept_of, explain, game_sections


def sections_of(entry: Entry) -> list[Section]:
    match entry:
        case Finding():
            return [*game_sections(entry.game), *explain(entry.failure, concept_in(entry))]
        case ConstructionFinding():
            return constructions.sections(entry.result)
        case CertificateFinding():
            return anarchy.sections(entry.result.question, entry.price)
        case FormulaFinding():
            return formulas.sections(entry.result)
    return []


def concept_in(finding: Finding) -> Concept:
    return concept_of(finding.restated) if finding.restated else ABR
