"""The annealing loop, and a score that keeps a slope where Q itself is flat.

Under best replies the slope is the depth that a path from the optimum reaches, whether or not play stays
there. Under SS it is the most welfare that a state gives up beyond its stochastic potential.
"""

import math

import numpy as np

from cxsearch.engines.annealing.board import GENERAL, Rules
from cxsearch.engines.annealing.moves import allowed, change, draw, propose
from cxsearch.games.exact import Array
from cxsearch.kernels.contraction import workspace
from cxsearch.kernels.dispatch import ABR, CLASSES, POTENTIALS, SS, mark
from cxsearch.kernels.replies import link_line

NOMINAL, REDUCED = 0, 1
# A recurrent state that spoils the witness costs a nudge, or several if the descent runs into it. The cost is
# capped below one step of depth, since a deeper path is worth finding first and repairing afterwards.
NUDGE, ON_PATH, MOST = 0.1, 3, 6
# A number below 100 picks where to make a move: at the deepest state, along the way there, or anywhere.
AT_END, ALONG = 35, 65
# A move may touch each entry of the tables this many times before it is dropped as too wide.
TOUCHES = 16


def refresh(rules: Rules, x: Array, dirty: Array, proxy: Array, reply: Array) -> bool:
    """Bring proxies and best replies up to date. False if sorted dominance is required and fails."""
    players, size = proxy.shape
    for n in range(1, dirty[0] + 1):
        i, a = divmod(dirty[n], size)
        if i == players:
            continue
        first, count, total = rules.groups[i, a], rules.counts[i], 0
        for k in range(count):
            value = x[i, first + rules.offsets[i, k]]
            while k and proxy[i, first + rules.offsets[i, k - 1]] > value:
                proxy[i, first + rules.offsets[i, k]] = proxy[i, first + rules.offsets[i, k - 1]]
                k -= 1
            proxy[i, first + rules.offsets[i, k]] = value
        if rules.scale:
            for k in range(count):
                total += rules.weights[i, k] * proxy[i, first + rules.offsets[i, k]]
            for k in range(count):
                proxy[i, first + rules.offsets[i, k]] = total
    done_player = done_line = -1
    for n in range(1, dirty[0] + 1):
        i, a = divmod(dirty[n], size)
        if i == players or (i == done_player and rules.starts[i, a] == done_line):
            continue
        done_player, done_line = i, rules.starts[i, a]
        stride, first = rules.strides[i], rules.groups[i, done_line]
        link_line(x, reply[NOMINAL], i, done_line, stride, rules.shape[i])
        for k in range(rules.counts[i]):
            offset = rules.offsets[i, k]
            link_line(proxy, reply[REDUCED], i, first + offset, stride, rules.shape[i])
            # Without an evaluator the k-th line holds the k-th least payoffs, and all must agree.
            for m in range(rules.shape[i] if k and not rules.scale else 0):
                if (
                    reply[REDUCED, i, first + m * stride + offset] - offset
                    != reply[REDUCED, i, first + m * stride]
                ):
                    return False
    return True


def explore(reply: Array, w: Array, peak: int, seen: Array, order: Array) -> tuple[int, int]:
    """List in `order` what best replies reach from the peak. Returns the count and the deepest state."""
    seen[:] = False
    seen[peak], order[0] = True, peak
    count, k, deepest = 1, 0, peak
    while k < count:
        a = order[k]
        k += 1
        deepest = a if w[a] < w[deepest] else deepest
        for i in range(len(reply)):
            if not seen[reply[i, a]]:
                seen[reply[i, a]], order[count] = True, reply[i, a]
                count += 1
    return count, deepest


def extreme(w: Array, states: Array, greatest: bool) -> int:
    """The best or the worst welfare in a set; −1 if it is empty."""
    found = -1
    for a in range(len(w)):
        if states[a] and (found < 0 or (w[a] > found) == greatest):
            found = w[a]
    return found


def copy(source: Array, target: Array) -> None:
    for row in range(source.shape[0]):
        for a in range(source.shape[1]):
            target[row, a] = source[row, a]


def wander(rules: Rules, x: Array, peak: int, rng: Array, moves: int) -> None:
    """Make a few moves, with no score."""
    dirty, before = np.zeros(TOUCHES * x.size, np.int64), x.copy()
    for _ in range(moves):
        dirty[0] = 0
        propose(rules, x, dirty, draw(rng, x.shape[1]), rng)
        if allowed(rules, x, dirty, peak):
            copy(x, before)
        else:
            copy(before, x)


def anneal(
    rules: Rules,
    x: Array,
    peak: int,
    rng: Array,
    code: int,
    minus: bool,
    steps: int,
    heat: float,
    best: Array,
) -> int:
    """Change `x` in place. `best` gets the game that loses most welfare, and that loss is returned."""
    players, size = len(rules.shape), x.shape[1]
    w, unit = x[players], float(rules.step)
    proxy, reply = np.zeros((players, size), np.int64), np.zeros((2, players, size), np.int32)
    kept_x, kept_proxy, kept_reply = x.copy(), proxy.copy(), reply.copy()
    dirty, work, values = np.zeros(TOUCHES * x.size, np.int64), workspace(proxy), np.zeros(size, np.int64)
    states, seen = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
    order, path = np.zeros(size, np.int64), np.zeros(size, np.int64)
    length, end, score, record = 0, peak, -math.inf, -rules.top - 1
    descending = (code == ABR and minus) or code == CLASSES
    for step in range(steps):
        dirty[0] = 0
        if step == 0:
            for entry in range(x.size):
                change(x, dirty, entry // size, entry % size, 0)
        else:
            where = draw(rng, 100)
            anchor = end if where < AT_END else path[draw(rng, length)] if where < ALONG else draw(rng, size)
            propose(rules, x, dirty, anchor, rng)
        needed = score + heat * math.log((draw(rng, 2**30) + 1) / 2**30)
        new = -math.inf
        if allowed(rules, x, dirty, peak) and refresh(rules, x, dirty, proxy, reply):
            count, deepest = explore(reply[REDUCED], w, peak, seen, order)
            depth = (rules.top - w[deepest]) / unit
            # Closing a descent shortens it, so a record usually comes from a move that is then turned down.
            if not descending or depth + 2 * NUDGE >= needed or depth * unit > record:
                wanted = POTENTIALS if code == SS else code
                mark(proxy, rules.shape, reply[REDUCED], wanted, work, values, states)
                # A lone recurrent class is stable as a whole, so Q⁺ under SS takes its worst state.
                after, lost = extreme(w, states, minus or (code == CLASSES and values.max() > 1)), 0
                if descending:
                    for a in range(size):
                        if states[a] and values[a] != values[deepest] and w[a] > w[deepest] + 2 * unit:
                            lost += ON_PATH if seen[a] else 1
                    stays = 2.0 if (rules.top - after) / unit >= depth - 2 else 0.0
                    new = depth + NUDGE * (stays - min(lost, MOST))
                elif code == SS:
                    for a in range(size):
                        lost = max(lost, rules.top - w[a] - values[a] // rules.scale)
                before, strays = rules.top, 0
                matters = not descending or new >= needed or rules.top - after > record
                if matters and (rules.game_class == GENERAL or (minus and code != SS)):
                    mark(x[:players], rules.shape, reply[NOMINAL], code, work, values, states)
                    before = extreme(w, states, not minus)
                    for a in range(size):
                        if states[a] and w[a] < rules.top:
                            strays += ON_PATH if seen[a] else 1
                loss = before - after if before > 0 and after >= 0 else -rules.top
                if loss > record:
                    record = loss
                    copy(x, best)
                if descending:
                    new -= NUDGE * min(strays, MOST)
                else:
                    new = loss / unit + (lost / unit if code == SS else depth / 10)
        if new >= needed and new > -math.inf:
            score, end, length = new, deepest, count
            order, path = path, order
            copy(x, kept_x)
            copy(proxy, kept_proxy)
            copy(reply.reshape(-1, size), kept_reply.reshape(-1, size))
        elif step == 0:
            break
        else:
            copy(kept_x, x)
            copy(kept_proxy, proxy)
            copy(kept_reply.reshape(-1, size), reply.reshape(-1, size))
    return record
