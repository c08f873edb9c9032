"""Why a failure does what it does to a game, as parts that the terminal and HTML lay out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.descent import Step, descent
from cxsearch.concepts.long_run import LongRun
from cxsearch.concepts.quality import Failure
from cxsearch.concepts.registry import parse_concept
from cxsearch.concepts.solutions import best_replies
from cxsearch.dynamics.failures import Outage
from cxsearch.dynamics.rules import LOGIT
from cxsearch.formats.matrices import Matrix, game_matrices, matrices, texts
from cxsearch.formats.names import action_name, indexed, player_name, profile_name, profile_text
from cxsearch.formats.structures import listings
from cxsearch.games.evaluators import name_of
from cxsearch.games.exact import Array, Mask, Table
from cxsearch.games.game import Game
from cxsearch.games.links import hidden_from, parse_links
from cxsearch.games.reduction import multisets
from cxsearch.games.structures.structure import Structure
from cxsearch.language import tree as t
from cxsearch.language.tree import Quotient, Solutions
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import failures_in, terms
from cxsearch.report.sections import Part, Section, table
from cxsearch.report.wording import MAX_SHOWN, arrangement_text, counted, set_text, summary_text
from cxsearch.text import visible

_SHOWN_MATRICES = 64
_SHOWN_PAIRS = 8
_SHOWN_CHANGES = 4
_SHOWN_STEPS = 14
_OUTAGES = {
    Outage.PERMANENT: "",
    Outage.INTERMITTENT: ", at times",
    Outage.LAST_SEEN: ", at times, and then goes by what she last saw",
}

Observers = dict[int, tuple[int, ...]]


def structure_sections(structure: Structure | None, text: Callable[[Any], str] = str) -> list[Section]:
    return [table(rows, heading) for heading, rows in listings(structure, text)] if structure else []


def game_sections(game: Game) -> list[Section]:
    return [*structure_sections(game.structure), _tables(game)]


def game_part(game: Game) -> Part:
    return Part(visible(game.labels.title), game_sections(game))


def _tables(game: Game) -> Section:
    """W and the utilities, or a summary of a large game."""
    tables = tuple(map(tuple, game_matrices(game))) if game.profiles <= MAX_SHOWN else ()
    if not 0 < sum(map(len, tables)) <= _SHOWN_MATRICES:
        return Section(summary_text(game))
    return Section(arrangement_text(game), matrices=tables)


def concept_of(question: Question) -> Concept:
    """The concept that explains a witness best: the first that the question names."""
    named = (node.concept for node in terms(question.subject) if isinstance(node, Quotient | Solutions))
    return next(named, ABR.under(question.dynamics.rule))


def involves_failure(question: Question) -> bool:
    """Whether a term is about the question's own failure."""
    return t.Reduced(outage=question.dynamics.outage) in failures_in(question.subject)


def explained(failure: Failure, about: Concept | str) -> Concept:
    """The concept under the failure's own rule; or ABR, if it has no meaning after this kind of failure."""
    rule = failure.dynamics.rule
    concept = parse_concept(str(about), rule)
    return (
        concept
        if isinstance(concept, LongRun) or failure.dynamics.outage is Outage.PERMANENT
        else ABR.under(rule)
    )


def explain(failure: Failure, about: Concept | str = "abr") -> list[Section]:
    concept, game = explained(failure, about), failure.game
    observers = hidden_from(parse_links(failure.hide, game.players))
    sets = [(f"{concept.name.upper()} before", set_text(game, failure.nominal[concept]))]
    sets.append((f"{concept.name.upper()} after", set_text(game, failure.states(concept))))
    if not failure.dynamics.outage.uses_proxies:
        return [Section(_situation(failure, observers), tuple(sets)), _path(failure, concept)]
    if failure.reduced is None:
        reason = "Sorted dominance fails in this game, so nothing is certified for all evaluators at once."
        return [Section(_situation(failure, observers), tuple(sets)), Section(reason)]
    if failure.states(concept) is None:
        sets.append(("within ABR", set_text(game, failure.states(ABR.under(failure.dynamics.rule)))))
    reduced = failure.reduced.game
    before, after = best_replies(game), best_replies(reduced)
    sections = [Section(_situation(failure, observers), tuple(sets))]
    if observers and game.profiles <= MAX_SHOWN:
        sections.append(_proxies(failure, reduced, observers, before, after))
    return [*sections, _changes(failure, reduced, before, after), _path(failure, concept)]


def _proxies(
    failure: Failure, reduced: Game, observers: Observers, before: list[Mask], after: list[Mask]
) -> Section:
    game = failure.game
    pairs: list[tuple[bool, tuple[Matrix, ...]]] = []
    for i, hidden in observers.items():
        nominal = matrices(game, indexed("U", i), texts(game.utilities[i]), before[i])
        if failure.certified:
            proxy = matrices(game, "sorted", _sorted_texts(game, i, hidden), after[i], hidden)
        else:
            proxy = matrices(game, indexed("Ũ", i), texts(reduced.utilities[i]), after[i], hidden)
        changed = (before[i] != after[i]).any((0, 1)).ravel().tolist()
        pairs += zip(changed, zip(nominal, proxy, strict=True), strict=True)
    kind = "sorted payoffs, which fix the best replies" if failure.certified else "proxy payoffs"
    shown = [pair for _, pair in pairs]
    if len(pairs) > _SHOWN_PAIRS:
        shown = [pair for differs, pair in pairs if differs][:_SHOWN_PAIRS] or shown[:1]
        kind += f", in {len(shown)} of {len(pairs)} matrices"
    return Section(f"Nominal and {kind} (* marks a best reply):", matrices=tuple(shown))


def _situation(failure: Failure, observers: Observers) -> str:
    game, name = failure.game, visible(name_of(failure.evaluator))
    links = "; ".join(
        f"{player_name(game, i)} cannot see {' or '.join(player_name(game, j) for j in hidden)}"
        for i, hidden in observers.items()
    )
    links, dynamics = links or "No link fails", failure.dynamics
    links += _OUTAGES[dynamics.outage] + f". The rule is {dynamics.rule}" * (dynamics.rule != LOGIT)
    if not dynamics.outage.uses_proxies:
        return f"{links}:"
    if failure.certified:
        return f"{links}. Under every acceptable evaluator:"
    return f"{links}. Under " + (f"one table of proxies from {name}:" if failure.proxy else f"{name}:")


def _sorted_texts(game: Game, i: int, hidden: tuple[int, ...]) -> Array:
    rows = texts(Table(np.sort(multisets(game.stated[i], hidden)), game.unit))
    joined = ["{" + ", ".join(row) + "}" for row in rows.reshape(-1, rows.shape[-1])]
    return np.array(joined, object).reshape(rows.shape[:-1])


def _changes(failure: Failure, reduced: Game, before: list[Mask], after: list[Mask]) -> Section:
    game, total = failure.game, 0
    rows: list[tuple[str, ...]] = []
    for i in range(game.players):
        changed = (before[i] != after[i]).any(i, keepdims=True)
        total += int(changed.sum())
        for flat in np.flatnonzero(changed)[: _SHOWN_CHANGES - len(rows)]:
            a = tuple(map(int, np.unravel_index(flat, changed.shape)))
            line: tuple[Any, ...] = (*a[:i], slice(None), *a[i + 1 :])
            old = _replies(game, i, before[i][line], game.utilities[i][line], "U")
            new = _replies(
                game, i, after[i][line], None if failure.certified else reduced.utilities[i][line], "Ũ"
            )
            rows.append((f"{player_name(game, i)} at {profile_text(a, i)}", f"{old} → {new}"))
    if not total:
        return Section("No best reply changes.")
    first = f"; the first {len(rows)}" if total > len(rows) else ""
    return Section(f"Best replies change on {counted(total, 'line')}{first}:", tuple(rows))


def _replies(game: Game, i: int, best: Mask, line: Table | None, letter: str) -> str:
    """The best replies of one line. A game too large for matrices has their payoff beside them."""
    actions = np.flatnonzero(best).tolist()
    text = " or ".join(action_name(game, i, action) for action in actions[:3])
    text += f" or {len(actions) - 3:,} more" if len(actions) > 3 else ""
    if line is None or game.profiles <= MAX_SHOWN:
        return text
    return f"{text} ({indexed(letter, i)} = {line[actions[0]]})"


def _path(failure: Failure, concept: Concept) -> Section:
    steps, states = descent(failure, concept), failure.states(concept)
    if steps is None:
        return Section("The reduced game is too large to trace a path from the optimum.")
    if not steps:
        w, harmless = failure.game.merit, "No cost is added" if failure.game.costs else "No welfare is lost"
        if states is not None and states.any() and w[states].min() == w.max():
            return Section(f"{harmless} under {concept.name.upper()}.")
        return Section("No best-reply path leads from the optimum to a worse state of this set.")
    rows = [_step(failure, step) for step in steps]
    if len(rows) > _SHOWN_STEPS:
        rows[6:-3] = [("…", *[""] * (len(rows[0]) - 2), counted(len(rows) - 9, "more step"))]
    replies = "best" if failure.dynamics.rule.choice.free_if_best else "better"
    kind = f"A {replies}-reply path down from the optimum"
    if any(step.resistance for step in steps):
        kind = f"{replies.title()} replies alone do not lead there; "
        kind += "a path of least resistance from the optimum"
    return Section(f"{kind}, in {counted(len(steps) - 1, 'step')}:", tuple(rows))


def _step(failure: Failure, step: Step) -> tuple[str, ...]:
    game, names = failure.game, [player_name(failure.game, i) for i in step.movers]
    move = f"{' and '.join(names)} move{'s' * (len(names) == 1)}" if names else ""
    if step.blind:
        who = (
            "" if step.blind == step.movers else f"{' and '.join(player_name(game, i) for i in step.blind)} "
        )
        move += f", {who}by {'memory' if step.memory else 'proxies'}"
    if step.resistance:
        move += f", a mistake of resistance {step.resistance}"
    elif step.new:
        move += ", a best reply only after the failure"
    links = parse_links(failure.hide, game.players)
    remembered = (
        (
            "; ".join(
                f"{i + 1} saw {indexed('a', j)} = {x}" for (i, j), x in zip(links, step.memory, strict=True)
            ),
        )
        if step.memory
        else ()
    )
    return (
        profile_name(game, step.profile),
        f"W = {game.welfare[step.profile]}",
        *remembered,
        move.lstrip(", "),
    )
