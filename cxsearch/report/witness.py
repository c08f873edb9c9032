"""A result's witness, why it is one, and where it is kept."""

from cxsearch.problem.results import Result
from cxsearch.report.explanation import concept_of, explain, game_part, involves_failure
from cxsearch.report.sections import Section, table
from cxsearch.report.terms import term_values


def witness_sections(result: Result, with_terms: bool) -> list[Section]:
    assert result.witness
    game, question = game_part(result.witness.game), result.question
    sections = [Section(game.title), *game.sections]
    if with_terms and (values := term_values(result)):
        sections.append(table([("term", "value"), *values.items()]))
    if question and involves_failure(question):
        sections += explain(question.evaluation(result.witness).failure, concept_of(question))
    return sections + kept(result)


def kept(result: Result) -> list[Section]:
    return [Section(f"Finding: {result.finding}")] * bool(result.finding)
