"""Floats of every width, and the noise that arithmetic in doubles leaves."""

import json
import pickle
import warnings
from fractions import Fraction as F
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

import cxsearch as cx
from cxsearch.games import identities
from cxsearch.games.rounding import RoundingWarning

pytestmark = pytest.mark.filterwarnings("error")

TENTHS = np.array([[[5, 0, 1], [2, 3, 0]], [[4, 1, 0], [0, 6, 2]]])


def cleaned(*tables, make=cx.Game, **options):
    with pytest.warns(RoundingWarning, match="noise was removed") as caught:
        game = make(*tables, **options)
    assert [warning.filename for warning in caught] == [__file__]
    return game


def given_values(game):
    return list(np.array(game.utilities[0]).ravel() * game.normalisation.scale)


def cover(values):
    """Three players cover resources, and each is paid her marginal contribution."""
    sets = [[{0, 1}, {2, 3}], [{1, 2}, {0, 4}], [{3, 4, 0}, {1, 3}]]

    def worth(a, without=None):
        chosen = (r for i in range(3) if i != without for r in sorted(sets[i][a[i]]))
        return sum(values[r] for r in dict.fromkeys(chosen))

    profiles = list(np.ndindex(2, 2, 2))
    utilities = [[worth(a) - worth(a, i) for a in profiles] for i in range(3)]
    return np.reshape(utilities, (3, 2, 2, 2)), np.reshape([worth(a) for a in profiles], (2, 2, 2))


def congestion(costs):
    """Each player uses either of two facilities, or both."""
    uses, players = [(0,), (1,), (0, 1)], len(costs[0])
    rows = [
        [sum(costs[f][sum(f in uses[b] for b in a) - 1] for f in uses[own]) for own in a]
        for a in np.ndindex((3,) * players)
    ]
    return np.array(rows).T.reshape(players, *(3,) * players)


def write_nfg(utilities, spelled=repr):
    words = " ".join(map(spelled, utilities.T.ravel().tolist()))
    players, shape = '"P" ' * len(utilities), " ".join(map(str, utilities.shape[1:]))
    Path("g.nfg").write_text(f'NFG 1 D "" {{ {players}}} {{ {shape} }} {words}')


def sets(game):
    analysis = cx.analyze(game)
    return analysis.classes, [(r.pne, r.abr, r.ss) for r in (analysis.nominal, *analysis.results)]


@pytest.mark.parametrize("options", [{}, {"legacy": "1.13"}, {"legacy": "1.25", "precision": 1}])
@pytest.mark.parametrize("types", list(product([np.float16, np.float32, float, np.longdouble], repeat=2)))
def test_a_float_is_read_in_its_own_precision_wherever_it_stands(types, options):
    a, b = ((table / 10).astype(kind) for table, kind in zip(TENTHS, types, strict=True))
    expected = cx.Game(TENTHS)
    with np.printoptions(**options):
        for tables in ([a, b], (list(a), b), [list(map(list, a)), list(b)]):
            assert cx.Game(tables) == expected
            assert (cx.batch.ss([tables]) == cx.batch.ss([TENTHS])).all()
        assert cx.Game.from_function("2x3", lambda p: np.array([a[p], a[p]])) == cx.Game([TENTHS[0]] * 2)
        assert cx.reduce(expected, lambda _: a[0, 2]).utilities[0][0, 0] == F(1, 10)


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64, np.longdouble])
def test_print_options_cut_no_digits(kind):
    tables = np.random.default_rng(0).random((2, 3, 3)).astype(kind)
    expected = cx.Game(tables)
    with np.printoptions(legacy="1.13", precision=2):
        assert cx.Game(tables) == cx.Game(list(tables)) == expected


def test_a_widened_float32_is_restored():
    assert cleaned(np.array([(TENTHS[0] / 10).astype(np.float32), TENTHS[1] / 10])) == cx.Game(TENTHS)


@pytest.mark.parametrize(
    "noisy, meant",
    [
        ([0.1 + 0.2, 1], ["3/10", 1]),
        ([0.1 + 0.2 - 0.3, 1], [0, 1]),
        ([7 * 2.0**-56, 1], [0, 1]),
        ([np.cos(np.pi / 2), 1], [0, 1]),
        ([1 / 3, 1 - 2 / 3, 2 / 3], ["1/3", "1/3", "2/3"]),
        ([k / 23 for k in range(300)], [F(k, 23) for k in range(300)]),
        ([9.33333333333333, 1 - 2 / 3, 20], ["28/3", "1/3", 20]),
        ([1000.1 - 1000, 1], ["1/10", 1]),
        ([1234567.1 + 0.1, 7654321.1 + 0.1, 0], ["1234567.2", "7654321.2", 0]),
        ([(0.1 + 0.2) * 2**-10 * 1024e-20, 1e-20], ["3e-21", "1e-20"]),
        ([0.1 + 0.2, np.pi, "0.30000000000000004"], ["3/10", repr(np.pi), "0.30000000000000004"]),
        ([0.1 + 0.2, 0.333333333333333, 1 / 3, 1e-17], ["3/10", "0.333333333333333", "1/3", "1e-17"]),
    ],
)
def test_simple_numbers_are_recognised(noisy, meant):
    game = cleaned(welfare=noisy)
    assert given_values(game) == list(map(F, meant))
    assert pickle.loads(pickle.dumps(game)).notes == game.with_welfare("sum").notes == game.notes != ()
    assert given_values(cx.Game(welfare=noisy, keep_digits=True)) == [F(str(x)) for x in noisy]


@pytest.mark.parametrize(
    "spread",
    [
        lambda x: x,
        lambda x: x * 1e-30,
        lambda x: x * 1e30,
        lambda x: x + 1e9,
        lambda x: np.exp(-100 * x),
        lambda x: np.where(x > 0.9, 1e18, x),
        lambda x: x.astype(np.float32).astype(float),
        lambda x: np.rint(x * 9) + 1e15,
    ],
)
def test_honest_doubles_stay_as_they_print(spread):
    random = np.random.default_rng(0)
    for shape in [(2, 3, 3)] * 40 + [(2, 60, 60)]:
        tables = spread(random.random(shape))
        assert given_values(cx.Game(tables)) == [F(repr(x)) for x in tables[0].ravel().tolist()]


def test_sums_of_arbitrary_doubles_tie_in_any_order():
    sums = [np.cumsum(terms)[-1] for terms in permutations(np.random.default_rng(0).random(5))]
    assert len(set(sums)) > 1
    assert len(cx.pne(cleaned(welfare=[*sums, 0]))) == len(sums)


@pytest.mark.parametrize("seed", range(60))
def test_games_computed_in_doubles_have_the_answers_of_exact_arithmetic(seed):
    random = np.random.default_rng(seed)
    exactly = np.vectorize(F)
    values, costs = random.random(5), random.uniform(-1e4, 1e4, (2, 3))
    with warnings.catch_warnings(action="ignore", category=RoundingWarning):
        covering, congested = cx.Game(*cover(values)), cx.Game(congestion(costs))
    assert sets(covering) == sets(cx.Game(*cover(exactly(values))))
    assert sets(congested) == sets(cx.Game(congestion(exactly(costs))))


def test_a_zero_sum_game_gets_no_welfare_from_noise():
    a, b = np.random.default_rng(0).random((2, 2, 2, 2))
    game = cleaned([a, b, -(a + b)])
    assert game.welfare.max() == 0 and "constant sum" in game.notes[0]


def test_a_batch_loses_its_noise():
    tables = [[[0.3], [0.1 + 0.2]]] * 2
    assert cleaned([tables], make=cx.batch.pne).sum() == 2
    assert cx.batch.pne([tables], keep_digits=True).sum() == 1


@pytest.mark.parametrize("name", ["g.json", "g.npz"])
def test_commands_give_the_exact_games_answers_and_say_so(run, name):
    tenths = np.array([7, 4, 8, 6, 1])
    (u, w), exact = cover(tenths / 10), cx.Game(*cover(tenths * F(1, 10)))
    Path("g.json").write_text(json.dumps({"utilities": u.tolist(), "welfare": w.tolist()}))
    np.savez("g.npz", utilities=u, welfare=w)
    assert cleaned(name, make=cx.load) == exact
    result = run(f"analyze {name} --json")
    (note,) = result.json.pop("notes")
    assert result.json == json.loads(json.dumps(cx.analyze(exact).to_json())) | {"written": []}
    for done in (result, run(f"analyze {name}"), run(f"findings add {name}")):
        assert done.stderr.count(note) == 1
    kept = run(f"analyze {name} --json --keep-digits")
    assert (kept.json["notes"], kept.stderr, kept.json["potential"]) == ([], "", False)


@pytest.mark.parametrize("spelled", [repr, "{:.17g}".format, "{:.16E}".format])
def test_a_potential_missed_by_rounding_is_restored(run, spelled):
    write_nfg(congestion(np.random.default_rng(1).uniform(-1e4, 1e4, (2, 3))), spelled)
    document = run("analyze g.nfg --json").json
    assert document["welfare"]["source"] == "potential" and "restore an exact" in document["notes"][0]
    assert run("analyze g.nfg --json --keep-digits").json["welfare"]["source"] == "sum"


def test_a_potential_that_cannot_be_restored_stops_with_a_way_on(run, monkeypatch):
    monkeypatch.setattr(identities, "MAX_CORRECTED", 10)
    write_nfg(congestion(np.random.default_rng(1).uniform(-1e4, 1e4, (2, 3))))
    error = run("analyze g.nfg", 2).stderr
    assert "rounding" in error and "--keep-digits" in error
    assert "W is the sum" in run("analyze g.nfg --keep-digits").stdout


@pytest.mark.parametrize(
    "word",
    [
        *("10000000000000001", "1000000000000001.0", "0.999999999999999", "0.30000000000000001", "5.55e-17"),
        *("0.300000000000000044409", '"0.30000000000000004"', '"30000000000000004/100000000000000000"'),
    ],
)
def test_what_is_not_a_doubles_digits_stays_exact(word):
    Path("g.json").write_text(f'{{"welfare": [{word}, 1, 0.3]}}')
    Path("g.nfg").write_text(f'NFG 1 R "" {{ "A" }} {{ 3 }} {word} 1 0.3')
    for name in ["g.json"] if '"' in word else ["g.json", "g.nfg"]:
        assert given_values(cx.load(name))[0] == F(word.strip('"'))


def test_stored_games_are_never_altered(run):
    game = cx.Game(welfare=[[1, 0.1 + 0.2], [0.3, 1 / 3]], keep_digits=True)
    for name in ("g.json", "g.nfg", "g.npz"):
        cx.save(game, name)
        assert cx.load(name) == game
    assert not run("findings add g.json --evaluator max").stderr
    assert [cx.load(path) for path in Path("findings").glob("*.json")] == [game]
