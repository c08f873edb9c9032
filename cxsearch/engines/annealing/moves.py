"""Kernels that change a game and keep it in its class.

`x` has a row for each player's utility and a last row for welfare. `dirty[0]` counts the changed entries,
which follow it as row·|A| + profile.
"""

from cxsearch.engines.annealing.board import GENERAL, MARGINAL, POTENTIAL, Rules
from cxsearch.games.exact import Array

# A number below 100 picks the kind of move, and each of these is where one kind ends. Most moves set an entry
# to a level near the anchor's, which is how a descent grows; those past the last set it to 0.
SHIFT_WELFARE, SHIFT_OWN, RAISE_BLOCK, NUDGE_ENTRY, CLEAR_LINE, NEAR_ANCHOR = 2, 8, 10, 30, 36, 75


def draw(state: Array, below: int) -> int:
    """A random number from 0 up to `below`. Xorshift, since compiled code may not let a product overflow."""
    bits = state[0] ^ (state[0] << 13)
    bits ^= (bits >> 7) & (2**57 - 1)
    state[0] = bits ^ (bits << 17)
    value: int = ((state[0] >> 33) & (2**31 - 1)) * below >> 31
    return value


def change(x: Array, dirty: Array, row: int, a: int, by: int) -> None:
    x[row, a] += by
    # A full list reads as "too much changed", and the move is dropped.
    dirty[0] = min(dirty[0] + 1, len(dirty) - 1)
    dirty[dirty[0]] = row * x.shape[1] + a


def shift_line(rules: Rules, x: Array, dirty: Array, i: int, a: int, by: int) -> None:
    for k in range(rules.shape[i]):
        change(x, dirty, i, rules.starts[i, a] + k * rules.strides[i], by)


def bump(rules: Rules, x: Array, dirty: Array, row: int, a: int, by: int) -> None:
    """Add to one entry, and to all that the class ties to it."""
    if by == 0:
        return
    if rules.game_class == GENERAL:
        change(x, dirty, row, a, by)
        return
    for i in range(len(x)):
        change(x, dirty, i, a, by)
        if rules.game_class == MARGINAL and i < len(rules.shape) and rules.starts[i, a] == a:
            shift_line(rules, x, dirty, i, a, -by)


def fit(rules: Rules, x: Array, dirty: Array, a: int, rng: Array, redraw: bool) -> None:
    """Bring the profiles that an observer cannot tell from `a` within ε of it, and keep their W ≥ 0."""
    last = len(x) - 1
    for link in range(len(rules.links)):
        i, j = rules.links[link, 0], rules.links[link, 1]
        lowest = 0
        for k in range(rules.shape[j]):
            b = rules.starts[j, a] + k * rules.strides[j]
            gap = x[i, b] - x[i, a]
            wanted = draw(rng, 2 * rules.step + 1) - rules.step if redraw and b != a else gap
            bump(rules, x, dirty, i, b, max(-rules.eps, min(rules.eps, wanted)) - gap)
            lowest = min(lowest, x[last, b])
        for k in range(rules.shape[j]):
            bump(rules, x, dirty, last, rules.starts[j, a] + k * rules.strides[j], -lowest)


def propose(rules: Rules, x: Array, dirty: Array, anchor: int, rng: Array) -> None:
    """One random change, at most two moves away from `anchor` and often to a level near the anchor's."""
    last, a = len(x) - 1, anchor
    for _ in range(draw(rng, 3)):
        i = draw(rng, last)
        a = rules.starts[i, a] + draw(rng, rules.shape[i]) * rules.strides[i]
    kind, row = draw(rng, 100), draw(rng, last + 1) if rules.game_class == GENERAL else last
    by = (1 + draw(rng, rules.step)) * (1 - 2 * draw(rng, 2))
    i, j = rules.links[draw(rng, len(rules.links))]
    if kind < SHIFT_OWN and rules.game_class == POTENTIAL:
        # Change g_i on one line: either her payoffs move, or welfare moves against them.
        shift_line(rules, x, dirty, i, a, by)
        for k in range(rules.shape[i]):
            b = rules.starts[i, a] + k * rules.strides[i]
            if kind < SHIFT_WELFARE:
                bump(rules, x, dirty, last, b, -by)
            # The fit holds the lower side still, so that it only ever lowers welfare.
            beside = rules.starts[j, b] + rules.strides[j] * (rules.starts[j, b] == b and rules.shape[j] > 1)
            fit(rules, x, dirty, b if by < 0 else beside, rng, False)
    elif kind < RAISE_BLOCK:
        for k in range(rules.shape[i]):
            for n in range(rules.counts[i]):
                b = rules.groups[i, rules.starts[i, a]] + k * rules.strides[i] + rules.offsets[i, n]
                bump(rules, x, dirty, row, b, by)
            fit(rules, x, dirty, b, rng, False)
    elif kind < NUDGE_ENTRY:
        bump(rules, x, dirty, row, a, by)
        fit(rules, x, dirty, a, rng, False)
    else:
        level = x[row, anchor] + draw(rng, 3 * rules.step + 1) - 2 * rules.step if kind < NEAR_ANCHOR else 0
        if kind < CLEAR_LINE:
            # Clear one line of all that would outbid the new level.
            i = draw(rng, last)
            for k in range(rules.shape[i]):
                b = rules.starts[i, a] + k * rules.strides[i]
                if b != anchor and x[last, b] > level:
                    bump(rules, x, dirty, last, b, -x[last, b])
                    fit(rules, x, dirty, b, rng, False)
        bump(rules, x, dirty, row, a, level - x[row, a])
        fit(rules, x, dirty, a, rng, True)


def allowed(rules: Rules, x: Array, dirty: Array, peak: int) -> bool:
    """Whether the changed entries respect the range of W and Definition 4."""
    last, size = len(x) - 1, x.shape[1]
    if dirty[0] == len(dirty) - 1 or x[last, peak] != rules.top:
        return False
    for n in range(1, dirty[0] + 1):
        row, a = divmod(dirty[n], size)
        if (row == last and not 0 <= x[last, a] <= rules.top) or abs(x[row, a]) > 4 * rules.top:
            return False
        for link in range(len(rules.links)):
            j = rules.links[link, 1]
            for k in range(rules.shape[j] if rules.links[link, 0] == row else 0):
                if abs(x[row, rules.starts[j, a] + k * rules.strides[j]] - x[row, a]) > rules.eps:
                    return False
    return True
