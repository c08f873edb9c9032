"""Baseline: minimise Q- under ABR on a welfare grid, nominal recurrent states all optimal.

usage: plain_cpsat.py SHAPE CLASS {max|min|mean|any} EPS GRID SECONDS [WORKERS [ss]]
'any' is sorted dominance; 'ss' bounds Q- under SS through SS within ABR, as Theorem 10 does.
The result is re-checked by exact.py.
"""

import sys
from fractions import Fraction as F

import exact as o
from ortools.sat.python import cp_model

shape = tuple(map(int, sys.argv[1].split("x")))
cls, ev = sys.argv[2:4]
eps, D, limit = F(sys.argv[4]), int(sys.argv[5]), float(sys.argv[6])
E = int(eps * D)
P = o.profiles(shape)
n = len(shape)
N = len(P)
m = cp_model.CpModel()
W = {a: m.new_int_var(0, D, "") for a in P}
g = {a[1:]: (m.new_int_var(-D - E, D + E, "") if cls == "pg" and a[1] else 0) for a in P}
U1 = {a: W[a] + g[a[1:]] for a in P}
var = lambda: m.new_int_var(-8 * D, 8 * D, "")


def mx(xs):
    t = var()
    m.add_max_equality(t, xs)
    return t


def mn(xs):
    t = var()
    m.add_min_equality(t, xs)
    return t


vec = {}
for a in P:
    if a[1] == 0:
        xs = [U1[b] for b in o.line(shape, a, 1)]
        hi, lo = mx(xs), mn(xs)
        m.add(hi - lo <= E)
        assert ev != "any" or len(xs) <= 3
        vec[a] = {
            "max": [hi],
            "min": [lo],
            "mean": [sum(xs)],
            "any": [lo, hi] + [sum(xs) - lo - hi] * (len(xs) == 3),
        }[ev]


def best_flags(cells, value):
    flags = [m.new_bool_var("") for _ in cells]
    m.add_bool_or(flags)
    for a, fa in zip(cells, flags):
        for b, fb in zip(cells, flags):
            if a != b:
                for x, y in zip(value(a), value(b)):
                    m.add(x >= y).only_enforce_if(fa)
                    m.add(x > y).only_enforce_if(fa, ~fb)
    return dict(zip(cells, flags))


nom = [{} for _ in shape]
red0 = {}
for i in range(n):
    for a in P:
        if a[i] == 0:
            nom[i].update(best_flags(o.line(shape, a, i), lambda b: [W[b]]))
for a in vec:
    if a[0] == 0:
        red0.update(best_flags(o.line(shape, a, 0), vec.get))
red = [{a: red0[o.put(a, 1, 0)] for a in P}] + nom[1:]
t = m.new_int_var(0, D, "")


def absorbed(B, ok):
    inside = {a: m.new_bool_var("") for a in P}
    rank = {a: m.new_int_var(0, N, "") for a in P}
    for a in P:
        m.add(ok(a)).only_enforce_if(inside[a])
        steps = []
        for i in range(n):
            for b in o.line(shape, a, i):
                if b != a:
                    m.add_bool_or(~inside[a], ~B[i][b], inside[b])
                    s = m.new_bool_var("")
                    steps.append(s)
                    m.add_implication(s, B[i][b])
                    m.add(rank[b] < rank[a]).only_enforce_if(s)
        m.add_bool_or(inside[a], *steps)


if "ss" not in sys.argv:
    absorbed(nom, lambda a: W[a] == D)
absorbed(red, lambda a: W[a] <= t)
m.add(W[P[0]] == D)
m.minimize(t)
sv = cp_model.CpSolver()
sv.parameters.num_workers = int(sys.argv[7]) if len(sys.argv) > 7 else 1
sv.parameters.max_time_in_seconds = limit
st = sv.solve(m)
out = ""
if st in (cp_model.OPTIMAL, cp_model.FEASIBLE):
    Wv = {a: F(sv.value(W[a]), D) for a in P}
    U = [{a: F(sv.value(U1[a]), D) for a in P}] + [Wv] * (n - 1)
    assert o.is_potential(shape, U, Wv) and o.epsilon(shape, U) <= eps
    qs = {
        k: str(o.quality(shape, U, Wv, f, "ss" if "ss" in sys.argv else "abr")[0])
        for k, f in o.EVALUATORS.items()
        if ev in ("any", k)
    }
    out = f"Q- {qs}"
print(*sys.argv[1:6], sv.status_name(st), out, f"wall {sv.wall_time:.1f}s")
