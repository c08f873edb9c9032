"""The answer is to the question asked: no option is dropped, and no name or command says something else."""

import json
import shlex
from fractions import Fraction as F
from pathlib import Path

import click
import pytest

import cxsearch as cx
from cxsearch import checker
from cxsearch.archive.recheck import recheck
from cxsearch.archive.store import Archive
from cxsearch.cli import main
from cxsearch.games.links import parse_links

ONE = "--jobs 1 --json"


def commands(group=main, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from (
            commands(command, (name,)) if isinstance(command, click.Group) else [((*words, name), command)]
        )


SINGLE = [
    (" ".join(words), option.opts[0])
    for words, command in commands()
    for option in command.params
    if isinstance(option, click.Option) and not (option.multiple or option.is_flag)
]


@pytest.mark.parametrize(("command", "flag"), SINGLE)
def test_an_option_with_one_value_is_refused_twice(run, command, flag):
    assert "is given 2 times" in run(f"{command} {flag} 3 {flag} 4", 2).stderr
    assert not list(Path().iterdir())


def test_links_add_up(run):
    line = f"hunt 'pne(Gf) <= pne(G)' --class identical --evaluator max --shape 2x2 {ONE}"
    assert run(f"{line} --hide 1:2").json["results"][0]["verdict"] == "proved"
    (result,) = run(f"{line} --hide 1:2 --hide 2:1", 1).json["results"]
    assert (result["verdict"], result["hide"]) == ("refuted", "1:2,2:1")
    assert run("analyze introduction --hide 1:2 --hide 3:1 --json").json["hide"] == "1:2,3:1"


def test_minimize_takes_several_shapes_and_bounds(run):
    results = run(
        f"minimize --evaluator max --shape 2x2 --shape 2x2x2 --epsilon 1/10 --epsilon 1/20 {ONE}"
    ).json
    assert [result["infimum"] for result in results["results"]] == ["9/10", "4/5", "19/20", "9/10"]


def test_saving_is_on_unless_it_is_switched_off(run):
    line = f"minimize --shape 2x2 --evaluator max {ONE}"
    assert run(f"{line} --no-save").json["results"][0]["finding"] is None and not Path("findings").exists()
    assert "given 2 times" in run(f"{line} --save --no-save", 2).stderr
    assert all(run(f"{line} {flag}").json["results"][0]["finding"] for flag in ("", "--save"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hunt 'eps < 1' --shape 2x2 --shape 3x3 --max-profiles 4", "3x3 has over 4"),
        ("frontier --shape 2x2 --shape 2x2x2 --players 3", "does not have 3 players"),
        ("hunt 'eps < 1' --hide ''", "OBSERVER:HIDDEN"),
        ("hunt 'eps < 1' --class ''", "unknown class"),
        ("hunt 'eps < 1' --engine ''", "unknown engine"),
        ("hunt 'eps < 1' --scheduler ''", "empty"),
        ("hunt theorem-12 --let k=1", "go with an expression"),
        ("hunt 'eps < k' --let k=1 --let k=2", "each name once"),
        ("hunt 'eps < 1' --without paht", "did you mean 'path'"),
        ("hunt 'eps < 1' --hide 1:999999999", "100 players"),
        (
            "hunt 'eps < a9' --let a0=1e999 " + " ".join(f"--let a{k + 1}=a{k}*a{k}" for k in range(9)),
            "20,000",
        ),
        ("hunt 'eps < 1' --queries taken", "is a file"),
        ("generate --out taken/games", "is a file"),
        ("frontier --csv taken/x.csv", "is a file"),
        ("frontier --plot taken/x.png", "is a file"),
        ("frontier --csv t.tex", "another format"),
        ("findings check --time 5", "goes with --prove"),
    ],
    ids=lambda text: text[:50],
)
def test_what_cannot_be_honoured_is_refused_before_any_work(run, line, cause):
    Path("taken").write_text("mine")
    result = run(line, 2)
    assert (cause in result.stderr, result.stdout, [path.name for path in Path().iterdir()]) == (
        True,
        "",
        ["taken"],
    )


def test_the_frontiers_table_never_replaces_a_finding(run):
    (result,) = cx.minimize(shape="2x2", evaluator="max", jobs=1)
    before = result.finding.read_bytes()
    assert "is a finding" in run(f"frontier --csv {result.finding}", 2).stderr
    assert result.finding.read_bytes() == before


def test_generate_keeps_a_game_that_was_edited_and_prints_its_folder_as_text(run):
    line = "generate --count 1 --engine cpsat --jobs 1 --out 'a\x1b[2Jb'"
    assert run(line).stdout == "Wrote 1 game(s) to a\\x1b[2Jb.\n"
    (path,) = Path("a\x1b[2Jb").iterdir()
    path.write_text("edited")
    run(line)
    assert (path.read_text(), len(list(path.parent.iterdir()))) == ("edited", 2)


def test_a_claims_name_cannot_reorder_the_progress_lines(run):
    Path("odd.toml").write_text('name = "a\\u202eb"\nclaim = "eps >= 0"\nshapes = ["2x2"]')
    result = run("hunt odd.toml --jobs 1")
    assert "a\\u202eb" in result.stderr and "\u202e" not in result.output


@pytest.mark.parametrize(
    "change", ["--evaluator mean", "--class potential", "--hide 2:1", "--epsilon 1/2", "--assume 'eps > 0'"]
)
def test_a_changed_statement_does_not_bear_the_theorems_name(run, change):
    status = 1 if "mean" in change or "class" in change else 0
    (result,) = run(f"hunt theorem-12 --shape 2x3 {change} {ONE}", status).json["results"]
    assert result["claim"] == "q_plus(ss) >= 1 - eps"
    (entry,) = Archive("findings").entries()[0]
    assert "theorem" not in entry.id + entry.path.read_text()


def test_the_name_stays_where_nothing_changed_and_not_on_an_edited_copy():
    results = cx.hunt("theorem-12", shape="2x2", game_class="identical", evaluator=["max", "min"], jobs=1)
    assert [result.claim for result in results] == ["theorem-12", "q_plus(ss) >= 1 - eps"]
    text = (Path(cx.__file__).parent / "catalog/claims/theorem-12.toml").read_text("utf-8")
    for content, name in (
        (text, "theorem-12"),
        (text.replace("- eps", "- 2*eps"), "q_plus(ss) >= 1 - 2*eps"),
    ):
        Path("copy.toml").write_text(content, "utf-8")
        assert cx.hunt("copy.toml", shape="2x2", jobs=1, save=False)[0].claim == name


def test_verify_takes_the_options_of_a_scope(run):
    scope = "--class identical --evaluator min --epsilon 1/10 --hide 2:1 --assume 'eps > 0' --shape 2x2"
    (result,) = run(f"verify 'q_plus(ss) >= 9/10' {scope} {ONE}").json["results"]
    asked = [result[key] for key in ("verdict", "class", "evaluator", "epsilon", "hide", "assume")]
    assert asked == ["proved", "identical", "min", "1/10", "2:1", "eps > 0"]


@pytest.mark.parametrize(
    "line",
    [
        "hunt mine.toml --assume 'eps < 9'",
        "verify some.toml",
        "hunt proposition-9-min-or-mean",
        "verify weakly-acyclic-converges",
        "hunt --class identical -- '-eps >= 0'",
        "minimize --shape 3x2x3 --evaluator mean --evaluator max --engine cpsat --target 0.8",
        "frontier --shape 2x2 --evaluator min --where 'eps > 0' --without gauge",
    ],
)
def test_a_recorded_command_finds_the_same_again(run, line):
    Path("mine.toml").write_text(
        'claim = "q_minus(abr) >= k"\nlet = { k = "1 - eps/2" }\nevaluators = ["min"]'
    )
    Path("some.toml").write_text('exists = "len(pne(G)) == 2"\nassume = "eps > 0"\nshapes = ["2x3"]')

    def archived(words, folder):
        more = ["--findings", folder]
        main.main([*words[:1], *more, *words[1:]], standalone_mode=False)

    def found(words, folder):
        with pytest.raises(SystemExit) as end:
            archived(words, folder)
        assert end.value.code in (0, 1)
        return sorted(Archive(folder).read()[0], key=lambda finding: (finding.evaluator, finding.profiles))

    name, *rest = shlex.split(line)
    first = found([name, "--jobs", "1", "--work", "5", "--seed", "3", *rest], "first")
    command = first[0].provenance.command
    assert "--jobs 1" in command and "toml" not in command
    for path in Path().glob("*.toml"):
        path.unlink()
    again = found(shlex.split(command)[1:], "again")
    assert [(f.kind, f.space, f.game) for f in again] == [(f.kind, f.space, f.game) for f in first]


def test_every_spelling_of_links():
    assert parse_links("none", 3) == parse_links([], 3) == ()
    assert parse_links("1:ALL", 3) == parse_links(["1:2", (1, 3)], 3) == ((0, 1), (0, 2))
    assert len(parse_links("all:all", 3)) == 6


@pytest.mark.parametrize(("hide", "infimum"), [("none", 1), ("1:all", F(9, 10)), ("all:all", F(9, 10))])
def test_each_spelling_is_searched_archived_and_checked(hide, infimum):
    (result,) = cx.minimize(shape="2x2", evaluator="max", hide=hide, jobs=1)
    assert (result.infimum, result.unsaved) == (infimum, None)
    assert [recheck(entry).differences for entry in Archive("findings").entries()[0]] == [(), ()]


def test_no_links_on_a_shape_for_all_engines():
    (result,) = cx.minimize(shape="4x4x5", evaluator="max", hide="none", where="eps == 0", jobs=1, work=1)
    assert (result.value, result.lower_bound) == (1, 1)


def test_a_game_with_one_player(run):
    Path("one.json").write_text('{"utilities": [[1, 3, 3]]}')
    document = run("analyze one.json --json").json
    assert (document["hide"], document["nominal"]["pne"], document["results"][0]["ss"]) == (
        "none",
        *[[[1], [2]]] * 2,
    )
    assert "No link fails" in run("analyze one.json").stdout
    (added,) = run("findings add one.json --evaluator max --json").json["results"]
    assert checker.check(json.loads(Path(added["finding"]).read_text())) == []


def test_an_upper_bound_has_one_wording(run):
    result = run("minimize --evaluator every --concept ss --shape 2x2 --jobs 1")
    assert "Q at most" in result.stderr and "Q⁻ under SS is at most" in result.stdout
    run("report")
    pages = [Path("report.html").read_text("utf-8"), run("analyze introduction --evaluator every").stdout]
    pages += [
        run("findings list").stdout,
        cx.minimize(evaluator="every", concept="ss", shape="2x2", jobs=1)[0]._repr_html_(),
    ]
    assert [("at most " in page, "≤ " in page) for page in pages] == [(True, False)] * 4


def test_a_search_that_stops_early_says_why(run):
    line = "minimize --evaluator every-bounded --measure q-plus --concept ss --jobs 1"
    assert "no better game with sorted dominance" in run(line).stdout
    assert (
        "grids of step 1/1000003"
        in run("minimize --evaluator max --engine cpsat --epsilon 1/1000003 --work 0.2").stdout
    )


@pytest.mark.parametrize(
    ("where", "engine"), [("eps == 7/97", "auto"), ("eps == 7/97", "cpsat"), ("97*eps == 7", "auto")]
)
def test_generate_meets_a_condition_that_is_off_the_usual_grids(where, engine):
    games = cx.generate(3, shape="2x2", epsilon=1, where=where, engine=engine, jobs=1, work=30)
    assert [cx.epsilon(game) for game in games] == [F(7, 97)] * 3


def test_a_sample_never_makes_a_claim_vacuous():
    scope = {"assume": "best(abr(Gf)) < 1/2", "epsilon": "1/10", "shape": "6x2x7", "evaluator": "max"}
    (result,) = cx.hunt("q_plus(ss) >= 1", engine="hypothesis", work=0.2, jobs=1, **scope)
    assert (result.verdict, result.sampling.nonvacuous, result.proof) == ("unrefuted", 0, None)
    assert result.sampling.games > 0
