"""Random texts over the whole vocabulary of the claim language, for games of two players or more."""

# A capital is a kind. In {Ta} the kind T may use the profile {a}, and in {Ni} the kind N the player {i}.
GRAMMAR = {
    "X": ["G", "Gf", "Gf", "{R}"],
    "R": [
        *("Gf", "reduced()", "reduced('min')", 'reduced(" MEAN ", "2:1")', "reduced('median', 'ALL : 2')"),
        *("reduced('Hurwicz: 0.25', '01:2; 2:1')", "reduced(hide='1:2 2:1', evaluator='hurwicz:1/4')"),
        *("reduced('sum')", "reduced('assume:0')", "reduced('max(min(x), 1/2) - x[-1]/2')"),
    ],
    "Y": [
        *("{X}", "{X}", "reduced(failure='last-seen')", "reduced(hide='2:1', failure=' Last-Seen')"),
        *("reduced(failure='intermittent')", "reduced('min', '1:2,2:1', failure='intermittent')"),
    ],
    "Z": ["'logit'", "'independent'", "'synchronous'", "'Metropolis'", "'mistakes'"],
    "S": [
        *("pne({X})", "strict_pne({X})", "abr({X})", "ss({X})", "ss({X})", "optima", "A", "pne({X}, {N})"),
        *("abr({Y}, rule={Z})", "ss({Y}, rule={Z})", "ss({Y})"),
        *("line({P}, {I})", "replies({P}, {I}, {X})", "replies({P}, {I})", "{{{P}, {P}}}", "[{P}]"),
        *("{{{a} for {a} in {S} if {Ta}}}", "{{{Pai} for {a} in {S} for {i} in {L}}}", "({S} - {{}})"),
        *("argmax({Na} for {a} in {S})", "argmin({Na} for {a} in profiles if {Ta})"),
        *("({S} & {S})", "({S} | {S})", "({S} - {S})"),
    ],
    "P": ["{first}", "{last}", "tuple(0 for {i} in N)", "deviate({P}, {I}, 0)", "deviate({P}, 1, {P}[1])"],
    "I": ["1", "2", "players"],
    "L": ["N", "N", "range(1, 3)", "range(2, players + 1)", "(1, 2)", "[2, 2]", "{{2, 2}}", "(N - {{{I}}})"],
    "N": [
        *("eps", "profiles", "players", "actions({I})", "0", "0.1", "1e-1", "1_0", "5.", ".5", "k"),
        *("len({S})", "len({L})", "best({S})", "worst({S})", "mpd({X}, {X})", "eps('2:1')", "eps('all:all')"),
        *("q_minus({C})", "q_plus({C})", "q_minus({C}, {R})", "q_plus({C}, {X})", "poa({X})", "pos({X})"),
        *("q_minus(abr, {Y})", "q_plus(ss, {Y})"),
        *(
            "W({P})",
            "W[{P}]",
            "W{last}",
            "U({I}, {P})",
            "U({I}, {P}, {X})",
            "payoff({I}, {P}, {X})",
            "{P}[{I}]",
            "gain({I}, {P}, {P})",
        ),
        *(
            "regret({P}, {X})",
            "regret({P})",
            "gap({X})",
            "gap(X={X})",
            "2**({I} - 2)",
            "({N})**2",
            "({N})**-1",
        ),
        *("({N} + {N})", "({N} - {N})", "({N} * {N})", "({N} / {N})", "-{N}", "+{N}", "abs({N})", "({N})**0"),
        *("min({N}, {N})", "max({N}, {N}, {N})", "({N} if {T} else {N})"),
        *("sum({Na} for {a} in {S})", "sum({Ta} for {a} in {S})", "mean({Ni} for {i} in {L} if {Ti})"),
        *("max({Na} for {a} in {S} if {Ta})", "min([{Nai} for {i} in {L} for {a} in {Si}], default={N})"),
    ],
    "C": ["pne", "abr", "ss", "'ss'"],
    "O": ["<", "<=", "==", "!=", ">=", ">"],
    "T": [
        *("True", "False", "weakly_acyclic({X})", "best_reply_paths_end({X})", "aligned({R})", "stays"),
        *("potential({X})", "improvement_paths_end({X})", "({P} in {S})", "({P} not in {S})", "({P} != {P})"),
        *("({N} {O} {N})", "({N} {O} {N})", "({N} {O} {N} {O} {N})", "({S} {O} {S})", "({N} in {L})"),
        *("({S} {O} {S} {O} {S})", "(not {T})", "({T} and {T})", "({T} or {T})", "implies({T}, {T})"),
        *("({T} == {T})", "all({Ta} for {a} in {S})", "any({Tai} for {a} in {S} if {Ta} for {i} in {L})"),
        "all({i} == players or U({i} + 1, {P}) > 0 for {i} in players)",
        "any(W(deviate({P}, 1, x)) == 1 for x in actions(1))",
    ],
}
LET = {
    "k": "half + 1",
    "half": "profiles / 2",
    "stays": "pne(G) <= pne(Gf)",
    "gain(i, a, b)": "U(i, b) - U(i, a)",
    "poa(X)": "2 * poa(X)",
}


def random_text(random, kind, shape, depth=0, bound=()):
    """`depth` 0 gives about three levels, and 1 or 2 fewer."""
    variables = [name for name in bound if name[0] == {"P": "a", "I": "i"}.get(kind)]
    if variables and random.random() < 0.8:
        return random.choice(variables)
    options = [o for o in GRAMMAR[kind] if depth < 3 or not any("{" + k in o for k in "NT" + kind)]
    template = random.choice([o for o in options if depth < 2 or " for " not in o or kind == "P"])

    class Parts(dict):
        def __missing__(self, key):
            names = (*bound, *(f"{letter}{depth}" for letter in key[1:]))
            return random_text(random, key[0], shape, depth + 1, names)

    ends = {"first": (0,) * len(shape), "last": tuple(k - 1 for k in shape)}
    return template.format_map(Parts(a=f"a{depth}", i=f"i{depth}", **ends))


def evaluators(shape, links):
    """One of each kind that fits these links."""
    names = ["max", "min", "mean", "sum", "median", "hurwicz:1/3", "assume:0", "(max(x) + mean(x))/2"]
    names.append("max(x[0], 0) + abs(sum(x) - 1)/len(x)")
    if len(links) == 1:
        count = shape[links[0][1]]
        names.append("owa:" + ",".join(f"{k - 1}/4" for k in range(count)))
        names.append("belief:" + ",".join(f"{2 * k + 1}/{count**2}" for k in range(count)))
    return names
