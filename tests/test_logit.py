from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest

import cxsearch as cx
import definitions
from cxsearch.concepts.logit import stationary
from cxsearch.errors import LimitError


def by_linear_algebra(game, beta):
    """π·P = π by Gaussian elimination, with so many digits that no subtraction matters."""
    (U, _), states = definitions.tables(game), definitions.profiles(game.shape)
    with localcontext(prec=400):
        rows = {b: dict.fromkeys([*states, None], Decimal(0)) for b in states}
        for i, u in enumerate(U):
            weight = {a: (Decimal(beta) * x.numerator / x.denominator).exp() for a, x in u.items()}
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


@pytest.mark.parametrize("beta", [0, 3, 300])
@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (2, 1, 3), (2, 2, 2)])
def test_the_distribution_solves_the_balance_equations(shape, beta):
    general = random_game(beta, shape)
    for game in (general, cx.reduce(general), cx.Game(welfare=general.welfare.tolist())):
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


def test_limits_and_bad_values():
    game = cx.paper_game("introduction")
    with pytest.raises(cx.InputError, match="negative"):
        stationary(game, -1)
    with pytest.raises(LimitError, match="floating point"):
        stationary(game, "1e400")
    with pytest.raises(LimitError, match=r"8,586 profiles.*1,000"):
        stationary(cx.paper_game("theorem-5"), 1)
    assert stationary(game, 0.1).beta == Fraction(1, 10)
