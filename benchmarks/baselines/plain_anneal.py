"""Baseline: all stochastic potentials in one contraction pass over the hub graph, and annealing on it.

usage: plain_anneal.py time | plain_anneal.py anneal SHAPE {pg|ii} {plus|minus} MILLION_STEPS
"""

import sys
import time

import numpy as np
from numba import njit


def lines_of(shape):
    idx = np.arange(int(np.prod(shape))).reshape(shape)
    rows = [(i, r) for i, k in enumerate(shape) for r in np.moveaxis(idx, i, -1).reshape(-1, k)]
    return (
        np.array([i for i, _ in rows]),
        np.cumsum([0] + [len(r) for _, r in rows]),
        np.concatenate([r for _, r in rows]),
    )


@njit
def meld(a, b, key, lazy, left, right):
    if a < 0:
        return b
    if b < 0:
        return a
    root = -1
    last = -1
    while a >= 0 and b >= 0:
        if key[a] + lazy[a] > key[b] + lazy[b]:
            a, b = b, a
        d = lazy[a]
        if d:
            key[a] += d
            lazy[a] = 0
            if left[a] >= 0:
                lazy[left[a]] += d
            if right[a] >= 0:
                lazy[right[a]] += d
        if last < 0:
            root = a
        else:
            left[last] = a
        last = a
        nxt = right[a]
        right[a] = left[a]
        a = nxt
    left[last] = a if a >= 0 else b
    return root


@njit
def potentials(U, owner, start, cells):
    N = U.shape[1]
    L = len(owner)
    V = N + L
    M = 2 * len(cells)
    key = np.zeros(M, np.int64)
    lazy = np.zeros(M, np.int64)
    to = np.empty(M, np.int32)
    left = np.full(M, -1, np.int32)
    right = np.full(M, -1, np.int32)
    heap = np.full(2 * V, -1, np.int32)
    for l in range(L):
        u = U[owner[l]]
        top = u[cells[start[l]]]
        for p in range(start[l], start[l + 1]):
            top = max(top, u[cells[p]])
        for p in range(start[l], start[l + 1]):
            a = cells[p]
            to[2 * p] = N + l
            left[2 * p] = heap[a]
            heap[a] = 2 * p
            to[2 * p + 1] = a
            key[2 * p + 1] = top - u[a]
            heap[N + l] = meld(heap[N + l], 2 * p + 1, key, lazy, left, right)
    find = np.arange(2 * V)
    parent = np.full(2 * V, -1)
    y = np.zeros(2 * V, np.int64)
    on = np.zeros(2 * V, np.bool_)
    path = np.zeros(2 * V, np.int64)
    depth = 1
    on[0] = True
    fresh = V
    alive = V
    while alive > 1:
        c = path[depth - 1]
        e = heap[c]
        d = lazy[e]
        w = key[e] + d
        if left[e] >= 0:
            lazy[left[e]] += d
        if right[e] >= 0:
            lazy[right[e]] += d
        heap[c] = meld(left[e], right[e], key, lazy, left, right)
        t = np.int64(to[e])
        while find[t] != t:
            find[t] = find[find[t]]
            t = find[t]
        if t == c:
            continue
        y[c] = w
        if heap[c] >= 0:
            lazy[heap[c]] -= w
        if not on[t]:
            on[t] = True
            path[depth] = t
            depth += 1
            continue
        while True:
            depth -= 1
            k = path[depth]
            find[k] = fresh
            parent[k] = fresh
            alive -= 1
            heap[fresh] = meld(heap[fresh], heap[k], key, lazy, left, right)
            if k == t:
                break
        path[depth] = fresh
        on[fresh] = True
        depth += 1
        fresh += 1
        alive += 1
    for k in range(fresh - 2, -1, -1):
        y[k] += y[parent[k]]
    return y[:N].max() - y[:N]


@njit
def anneal(m1, m2, rest, n, owner, start, cells, pg, minus, steps, E, seed):
    np.random.seed(seed)
    N = m1 * m2 * rest
    W = np.zeros((m1, m2, rest), np.int64)
    g = np.zeros((m2, rest), np.int64)
    U = np.zeros((n, N), np.int64)
    cur = -1e18
    best = 0
    for step in range(steps):
        W2 = W.copy()
        g2 = g.copy()
        for _ in range(np.random.randint(1, 4)):
            i, j, k = np.random.randint(m1), np.random.randint(m2), np.random.randint(rest)
            d = np.random.randint(-E, E + 1)
            r = np.random.random()
            if r < 0.4:
                W2[i, j, k] += d
            elif r < 0.7:
                W2[i, :, k] += d
            elif r < 0.8:
                W2[:, :, k] += d
            elif pg:
                W2[:, j, k] += d
                g2[j, k] -= d
        ok = True
        for i in range(m1):
            for k in range(rest):
                hi = -(1 << 60)
                lo = 1 << 60
                for j in range(m2):
                    x = W2[i, j, k] + g2[j, k]
                    hi = max(hi, x)
                    lo = min(lo, x)
                if hi - lo > E:
                    ok = False
                for j in range(m2):
                    U[0, (i * m2 + j) * rest + k] = hi
        w = W2.ravel()
        if not ok or w.max() - w.min() > 2 * N * E:
            continue
        for p in range(1, n):
            U[p] = w
        v = potentials(U, owner, start, cells)
        top = w.max()
        loss = top - (w[v == 0].max() if minus else w[v == 0].min())
        best = max(best, loss)
        score = loss + (top - w - v).max() * 1.0
        if score >= cur or np.random.random() < np.exp((score - cur) / (E * 0.3 * (1.02 - step / steps))):
            W, g, cur = W2, g2, score
    return best


if sys.argv[1] == "time":
    import exact as o

    rng = np.random.default_rng(0)
    for t in range(200):
        shape = [(2, 2, 2), (3, 2, 3), (1, 3), (4, 3)][t % 4]
        U = rng.integers(0, [3, 50][t % 3 > 0], (len(shape), *shape))
        want = o.stochastic_potential(shape, [{a: int(u[a]) for a in o.profiles(shape)} for u in U])
        assert potentials(U.reshape(len(shape), -1), *lines_of(shape)).tolist() == [
            want[a] for a in o.profiles(shape)
        ]
    print("agrees with exact.py on 200 games")
    for shape in [(2, 2, 2), (3, 3, 3), (10, 3, 10), (50, 3, 50), (160, 3, 160), (580, 3, 580)]:
        W = rng.integers(0, 100, shape)
        U = np.stack([np.broadcast_to(W.max(1, keepdims=True), shape), W, W]).reshape(3, -1)
        ls = lines_of(shape)
        potentials(U, *ls)
        reps = max(1, 100000 // W.size)
        t0 = time.process_time()
        for _ in range(reps):
            potentials(U, *ls)
        print(shape, f"{(time.process_time() - t0) / reps * 1e3:.4f} ms")
else:
    shape = tuple(map(int, sys.argv[2].split("x")))
    t0 = time.process_time()
    E = 12
    r = [
        anneal(
            shape[0],
            shape[1],
            int(np.prod(shape[2:])),
            len(shape),
            *lines_of(shape),
            sys.argv[3] == "pg",
            sys.argv[4] == "minus",
            int(float(sys.argv[5]) * 1e6),
            E,
            s,
        )
        / E
        for s in range(3)
    ]
    print(*sys.argv[2:], "loss/eps", np.round(r, 2), f"cpu {time.process_time() - t0:.1f}s")
