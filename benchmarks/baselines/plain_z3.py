"""Baseline: the infimum of Q over ALL real games of one shape, by plain Z3 with one anchor.

usage: plain_z3.py SHAPE {pg|ii} EVALUATOR {pne|abr|ss} {minus|plus} EPS [SECONDS] [all]
'all' hides player 2 from everyone. Each witness is scored by exact.py. The infimum is sought among
multiples of EPS/12; it is printed only when Q < it is unsatisfiable and Q < it + EPS/1000 has a witness.
"""

import sys
import time
from fractions import Fraction as F

import exact as o
import z3

shape = tuple(map(int, sys.argv[1].split("x")))
cls, ev, concept, measure = sys.argv[2:6]
eps = F(sys.argv[6])
limit = float(sys.argv[7]) if len(sys.argv) > 7 else 60
P = o.profiles(shape)
n = len(shape)
zero = P[0]
t0 = time.time()
blind = [i for i in range(n) if i != 1] if "all" in sys.argv else [0]
hidden = [(i, 1) for i in blind]
Q = lambda x: z3.Q(x.numerator, x.denominator)
s = z3.Solver()
add = s.add


def mx(xs):
    t = z3.FreshReal()
    add(*[t >= x for x in xs], z3.Or([t <= x for x in xs]))
    return t


def mn(xs):
    t = z3.FreshReal()
    add(*[t <= x for x in xs], z3.Or([t >= x for x in xs]))
    return t


f = {"max": mx, "min": mn, "mean": lambda xs: sum(xs) / len(xs), "sum": sum}[ev]
W = {a: z3.FreshReal() for a in P}
add(mx(list(W.values())) == 1, *[w >= 0 for w in W.values()])
U, R = [W] * n, [W] * n
for i in blind:
    g = {a: z3.FreshReal() if cls == "pg" and a[1] else 0 for a in P if a[i] == 0}
    U[i] = {a: W[a] + g[o.put(a, i, 0)] for a in P}
    add(*[U[i][a] - U[i][b] <= Q(eps) for a in P for b in o.line(shape, a, 1) if a != b])
    t = {a: f([U[i][b] for b in o.line(shape, a, 1)]) for a in P if a[1] == 0}
    R[i] = {a: t[o.put(a, 1, 0)] for a in P}
best = lambda V, a, i: z3.And([V[i][a] >= V[i][b] for b in o.line(shape, a, i) if b != a])
is_pne = lambda V, a: z3.And([best(V, a, i) for i in range(n)])
moves = [(a, b, i) for a in P for i in range(n) for b in o.line(shape, a, i) if b != a]


def all_recurrent(V, ok):
    inside = {a: z3.FreshBool() for a in P}
    rank = {a: z3.FreshReal() for a in P}
    add(*[z3.Implies(z3.And(inside[a], best(V, b, i)), inside[b]) for a, b, i in moves])
    for a in P:
        add(
            z3.Implies(inside[a], ok(a)),
            z3.Or(inside[a], *[z3.And(best(V, b, i), rank[b] < rank[a]) for x, b, i in moves if x == a]),
        )


def zero_recurrent(V):
    inside = {a: z3.FreshBool() for a in P}
    rank = {a: z3.FreshReal() for a in P}
    add(inside[zero])
    add(*[z3.Implies(z3.And(inside[a], best(V, b, i)), inside[b]) for a, b, i in moves])
    for a in P[1:]:
        add(
            z3.Implies(
                inside[a], z3.Or([z3.And(best(V, b, i), rank[b] < rank[a]) for x, b, i in moves if x == a])
            )
        )


num, den, v, seen = z3.FreshReal(), z3.FreshReal(), {a: z3.FreshReal() for a in P}, set()
if measure == "plus" or concept == "ss":
    add(den == 1)
if measure == "plus":
    add(num == W[zero])
else:
    add(W[zero] == 1, den > 0)
if concept == "pne":
    if measure == "plus":
        add(is_pne(R, zero))
    else:
        add(
            z3.Or([is_pne(R, a) for a in P]),
            *[
                z3.And(z3.Implies(is_pne(R, a), W[a] <= num), z3.Implies(is_pne(U, a), W[a] >= den))
                for a in P
            ],
        )
elif concept == "abr":
    if measure == "plus":
        zero_recurrent(R)
    else:
        all_recurrent(R, lambda a: W[a] <= num)
        all_recurrent(U, lambda a: W[a] >= den)
else:
    lines = [(i, o.line(shape, a, i)) for i in range(n) for a in P if a[i] == 0]
    top = [mx([R[i][b] for b in c]) for i, c in lines]
    flux = lambda S: mn(
        [v[a] + t - R[i][b] for (i, c), t in zip(lines, top) for a in c if a in S for b in c if b not in S]
    )

    def cut(S):
        S = frozenset(P) - S if zero in S else S
        if S not in seen:
            seen.add(S)
            add(flux(S) == flux(frozenset(P) - S))

    for a in P:
        cut(frozenset([a]))
    add(mn(list(v.values())) == 0)
    add(v[zero] == 0) if measure == "plus" else add(*[z3.Or(v[a] > 0, W[a] <= num) for a in P])


def witness(bound, strict=True):
    """The exact Q of a game with Q < bound (or <=), or None."""
    while True:
        left = limit - (time.time() - t0)
        s.set("timeout", max(1, int(1000 * left)))
        r = s.check(num < Q(bound) * den if strict else num <= Q(bound) * den)
        if r == z3.unsat:
            return None
        if r != z3.sat:
            print(*sys.argv[1:7], f"no proof; reached {float(reached):.4f}")
            sys.exit()
        md = s.model()
        val = lambda d: {k: md.eval(x, True).as_fraction() for k, x in d.items()}
        Uv, Wv = [val(u) for u in U], val(W)
        q = o.quality(shape, Uv, Wv, o.EVALUATORS[ev], concept, hidden)[measure == "plus"]
        if q < bound or (q == bound and not strict):
            return q
        assert concept == "ss"
        vt, vv = o.stochastic_potential(shape, o.reduce_game(shape, Uv, o.EVALUATORS[ev], hidden)), val(v)
        d = {a: vv[a] - vt[a] for a in P}
        for t in sorted(set(d.values()))[1:]:
            cut(frozenset(a for a in P if d[a] >= t))


step, low, reached = eps / 12, F(1), F(1)
while (q := witness(low)) is not None:
    reached = q
    low = q // step * step
near = witness(low + eps / 1000) is not None
print(
    *sys.argv[1:7],
    *sys.argv[8:],
    f"inf {'=' if near else '>'} {low}",
    "attained" if witness(low, False) is not None else "not attained",
    f"cpu {time.process_time():.1f}s",
)
