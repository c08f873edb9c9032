from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import cxsearch as cx
import definitions
from cxsearch.concepts.logit import stationary
from cxsearch.errors import LimitError
from cxsearch.report.welfare_curve import plot_welfare


def by_linear_algebra(game, beta):
    """π·P = π by Gaussian elimination, with so many digits that no subtraction matters."""
    (U, _), states = definitions.tables(game), definitions.profiles(game.shape)
    scale = game.normalisation.scale
    with localcontext(prec=400):
        rows = {b: dict.fromkeys([*states, None], Decimal(0)) for b in states}
        for i, u in enumerate(U):
            weight = {a: (Decimal(beta) * int(x * scale)).exp() for a, x in u.items()}
            for a in states:
                line = definitions.line(game.shape, a, i)
                rows[a][a] -= 1
                for b in line:
                    rows[b][a] += weight[b] / sum(weight[c] for c in line)
        rows[states[-1]] = dict.fromkeys([*states, None], Decimal(1))
        for a in states:
            for b in set(states) - {a}:
                factor = rows[b][a] / rows[a][a]
                rows[b] = {c: x - factor * rows[a][c] for c, x in rows[b].items()}
        return [float(rows[a][None] / rows[a][a]) for a in states]


def random_game(seed, shape):
    random = np.random.default_rng(seed)
    return cx.Game(
        random.integers(0, 5, (len(shape), *shape)), random.permutation(np.prod(shape)).reshape(shape)
    )


@pytest.mark.parametrize("beta", [0, 1, 30])
@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (2, 1, 3), (2, 2, 2)])
def test_the_distribution_solves_the_balance_equations(shape, beta):
    general = random_game(beta, shape)
    for game in (general, cx.reduce(general), cx.Game(welfare=general.welfare.numerators)):
        run, expected = stationary(game, beta), by_linear_algebra(game, beta)
        assert run.distribution.ravel() == pytest.approx(expected, rel=1e-9, abs=1e-200)
        assert run.welfare == pytest.approx(np.array(game.welfare, float).ravel() @ expected)


def test_the_mass_finds_the_deeper_of_two_wells():
    w = np.zeros((2, 2, 2))
    w[0, 0, 0], w[1, 1, 1] = 0.9, 1
    game = cx.Game(welfare=w)
    # A little more for Player 1 at one profile takes the potential away, and with it the closed form.
    tilted = cx.Game([w + 0.01 * (np.arange(8) == 2).reshape(2, 2, 2), w, w], w)
    assert tilted.potential is None
    for each in (game, tilted):
        run = stationary(each, 10_000)
        assert (run.distribution[1, 1, 1], run.welfare) == pytest.approx((1, 1))


@pytest.mark.parametrize("seed", range(15))
def test_at_large_beta_the_mass_is_on_the_stable_states(seed):
    game = random_game(seed, (3, 3, 3))
    support = np.argwhere(stationary(game, 1_000_000).distribution > 1e-12)
    assert set(map(tuple, support.tolist())) == cx.ss(game)


def test_beta_applies_to_the_payoffs_as_given(run):
    Path("g.json").write_text('{"welfare": [[1000], [999]]}')
    document = run("analyze g.json --beta 1 --json").json
    for outcome in (document["nominal"], *document["results"]):
        assert outcome["logit"][0]["distribution"][0] == pytest.approx([0.731059], abs=1e-6)
    assert "multiply β" in run("analyze g.json --beta 1 --out h.json").stderr
    assert run("analyze h.json --beta 1000 --json").json["nominal"]["logit"][0]["distribution"][0] == (
        pytest.approx([0.731059], abs=1e-6)
    )


@pytest.mark.parametrize("evaluator", ["mean", "sum", max])
def test_the_choice_of_w_does_not_change_how_players_learn(evaluator):
    utilities = np.random.default_rng(0).integers(-9, 9, (2, 3, 3)) / 2
    games = [cx.Game(utilities, w) for w in ("sum", np.eye(3) * 70, np.zeros((3, 3)), -np.eye(3))]
    games.append(games[1].with_welfare("sum"))
    first, *others = (cx.analyze(game, evaluator, beta=1).results[0].logit[0] for game in games)
    for other in others:
        assert other.distribution == pytest.approx(first.distribution)


@pytest.mark.parametrize("scale, tick", [(1, "10,000"), (10**6, "1e-07"), (Fraction(1, 10**6), "1e+10")])
def test_the_plot_spans_the_betas_that_matter_at_the_games_scale(scale, tick):
    plot_welfare(cx.analyze(cx.Game(welfare=[[scale, 0], [0, 0]]), "max"), "beta.svg")
    assert f"<!-- {tick} -->" in Path("beta.svg").read_text()


def test_a_scale_beyond_doubles_cannot_be_plotted():
    with pytest.raises(cx.InputError, match="floating point"):
        plot_welfare(cx.analyze(cx.Game(welfare=[[10**400, 0], [0, 0]]), "max"), "beta.svg")


def test_limits_and_bad_values():
    game = cx.paper_game("introduction")
    with pytest.raises(cx.InputError, match="negative"):
        stationary(game, -1)
    with pytest.raises(LimitError, match="floating point"):
        stationary(game, "1e400")
    with pytest.raises(LimitError, match=r"8,586 profiles.*1,000"):
        stationary(cx.paper_game("theorem-5"), 1)
    assert stationary(game, 0.1).beta == Fraction(1, 10)
