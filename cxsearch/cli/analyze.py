"""`cxsearch analyze`: one game, and what a failure does to it."""

from pathlib import Path
from typing import Any

import click

from cxsearch.cli.common import (
    Command,
    emit,
    evaluator_option,
    failure_option,
    findings_option,
    hide_option,
    json_option,
    rule_option,
    warn,
)
from cxsearch.cli.games import costs_option, keep_digits_option, read_game
from cxsearch.errors import InputError

_FILE: dict[str, Any] = {"type": click.Path(dir_okay=False, path_type=Path), "metavar": "FILE"}


@click.command(cls=Command)
@click.argument("source", metavar="GAME")
@evaluator_option
@hide_option
@rule_option
@failure_option
@click.option("--epsilon", metavar="E", help="The parameter of a catalogue game. [default: 1/10]")
@click.option("--welfare", metavar="RULE", help="Take the potential or the sum of the payoffs for W.")
@keep_digits_option
@costs_option
@click.option(
    "--concept", metavar="C", help="The set to explain: pne, abr or ss. [default: the worse of abr, ss]"
)
@click.option(
    "--beta",
    multiple=True,
    metavar="B",
    help="Add the long run at this β, on the payoffs as given; repeat for several.",
)
@click.option("--drop", metavar="P", help="With --beta, the chance that a link is down. [default: 1/2]")
@click.option(
    "--out",
    multiple=True,
    help="Write the game as .json, .nfg or .npz, or with its explanation as .tex; repeat for several.",
    **_FILE,
)
@click.option(
    "--format", "form", metavar="F", help="json, nfg, npz or latex. [default: by the ending of --out]"
)
@click.option("--plot", help="Draw the best-reply graph before and after, as .png, .svg or .pdf.", **_FILE)
@click.option("--plot-beta", help="Draw expected welfare against β, as .png, .svg or .pdf.", **_FILE)
@click.option("--plot-resources", help="Draw the agents and their resources, as .png, .svg or .pdf.", **_FILE)
@findings_option
@json_option
def analyze(
    source: str,
    evaluator: tuple[str, ...],
    hide: str | None,
    rule: str | None,
    failure: str | None,
    drop: str | None,
    epsilon: str | None,
    welfare: str | None,
    keep_digits: bool,
    costs: bool,
    concept: str | None,
    beta: tuple[str, ...],
    out: tuple[Path, ...],
    form: str | None,
    plot: Path | None,
    plot_beta: Path | None,
    plot_resources: Path | None,
    findings: str | None,
    as_json: bool,
) -> None:
    """Show what a failure does to one game, and why.

    GAME is a file (.json, .nfg, .npz, .mat or .csv), a finding's path or id, or one of the paper's
    games: theorem-5, theorem-10 or introduction. A finding brings its own links, rule and kind of failure.
    """
    from cxsearch.commands import analyze as analysis
    from cxsearch.concepts.registry import parse_concept
    from cxsearch.formats.atomic import write_atomically
    from cxsearch.formats.outputs import check_output, refuse_twice
    from cxsearch.formats.write import SUFFIXES, caveat, format_of, render
    from cxsearch.games.space import parse_epsilon
    from cxsearch.games.structures.resources import Resources
    from cxsearch.report import resource_picture, terminal
    from cxsearch.report.explanation import game_part
    from cxsearch.report.figure import picture_format
    from cxsearch.report.overview import account
    from cxsearch.report.paper import explained_latex
    from cxsearch.report.reply_graph import plot_best_replies
    from cxsearch.report.welfare_curve import plot_welfare

    # A mistake in an option is reported before any long work.
    concept = None if concept is None else parse_concept(concept).name
    if form and not out:
        raise InputError("--format goes with --out FILE")
    formats = [format_of(path, form) for path in out]
    pictures = [path for path in (plot, plot_beta, plot_resources) if path and picture_format(path)]
    for path, format in zip(out, formats, strict=True):
        check_output(path, [SUFFIXES[format]])
    for path in pictures:
        check_output(path)
    game, stored, origin = read_game(source, epsilon, welfare, findings, keep_digits, costs)
    refuse_twice([*out, *pictures])
    for path in (path for path in (*out, *pictures) if origin and path.exists() and path.samefile(origin)):
        raise InputError(f"{path} is the game's own file; name another, so that the original is kept")
    if plot_resources and not isinstance(game.structure, Resources):
        raise InputError("--plot-resources needs a game that is made of resources")
    notes = []
    if origin and parse_epsilon(epsilon) is not None:
        notes.append(
            "--epsilon is the parameter of a catalogue game; a file's ε is computed from its payoffs"
        )
    if out and (beta or plot_beta) and (scale := game.normalisation.scale) != 1:
        notes.append(f"--out divides the payoffs by {scale}; multiply β by that for the game written")
    for line in notes:
        warn(f"note: {line}")

    given = {"hide": hide, "rule": rule, "failure": failure}
    scope = stored | {key: x for key, x in given.items() if x is not None}
    if drop is not None and not (beta or plot_beta):
        raise InputError("--drop goes with --beta or --plot-beta; the limit sets do not depend on it")
    result = analysis.analyze(game, evaluator, concept=concept, beta=beta, drop=drop, **scope)
    explanation = account(result, concept, each=bool(evaluator)) if "latex" in formats or not as_json else []
    if not as_json:
        terminal.show([game_part(game), *explanation])
    written = []
    for path, format in zip(out, formats, strict=True):
        write_atomically(
            path, explained_latex(game, explanation) if format == "latex" else render(game, format)
        )
        written.append({"path": str(path), "caveat": (note := caveat(game, format))})
        warn(f"wrote {path}" + (f"; note: {note}" if note else ""))
    for path in pictures:
        if path is plot:
            worst, about = result.worst(concept)
            plot_best_replies(worst.failure, path, about)
        elif path is plot_resources:
            resource_picture.plot_game(game, result.hide, path)
        else:
            plot_welfare(result, path)
        written.append({"path": str(path), "caveat": None})
        warn(f"wrote {path}")
    if as_json:
        emit(result.to_json() | {"notes": [*game.notes, *notes], "written": written})
