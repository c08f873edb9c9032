"""The certificate of a price of anarchy."""

import operator
from collections import defaultdict
from fractions import Fraction
from itertools import accumulate, product
from math import prod
from typing import Any

from cxsearch.checker.definitions import sign_of
from cxsearch.checker.graphs import whole
from cxsearch.checker.reading import Rejected, Shape, Table, compare, links, number, require, table, text
from cxsearch.checker.structures import SetFunction, structure, tables_of

OPTIMAL_RULE = "that the game's utility rule is the optimal one"


def each_resource(
    kinds: list[tuple[Table, Table]], sign: int, ratio: Fraction, multipliers: Table, unseen: list[int]
) -> None:
    """Require w(|E|) >= ratio w(|O|) + the sum of multiplier ([i in E] - [i in O]) f(the load that i sees).

    E and O are any sets of agents, and with costs it is <=. `unseen` has the bits of those hidden from each.
    Of all O of one size, the worst holds those whose terms are least. And if two agents can trade places,
    it only matters how many of them are in E.
    """
    agents, teams = range(len(unseen)), list[list[int]]()

    def can_trade(i: int, j: int) -> bool:
        place = {i: j, j: i}
        moved = (
            unseen[place.get(a, a)] >> place.get(b, b) & 1 == unseen[a] >> b & 1
            for a in agents
            for b in (agents if a in place else place)
        )
        return multipliers[i] == multipliers[j] and all(moved)

    for i in agents:
        if team := next((team for team in teams if can_trade(i, team[0])), None):
            team.append(i)
        else:
            teams.append([i])
    require(
        len(agents) * len(kinds) * prod(len(team) + 1 for team in teams) <= 10**7, "there are too many cases"
    )
    others = [~(unseen[i] | 1 << i) for i in agents]
    for w, f in kinds:
        scaled = whole(
            *(
                [sign * y * x for x in row]
                for y, row in [(Fraction(1), w), (ratio, w), *((y, f) for y in multipliers)]
            )
        )
        value, bound, *terms = scaled
        for parts in product(*(list(accumulate((1 << i for i in team), initial=0)) for team in teams)):
            users = sum(parts)
            own = [terms[i][(users & others[i]).bit_count() + 1] for i in agents]
            room = value[users.bit_count()] - sum(own[i] for i in agents if users >> i & 1)
            require(
                all(map(operator.ge, accumulate(sorted(own), initial=room), bound)),
                "the multipliers do not prove the bound",
            )


def by_steps(
    game: SetFunction, shared: bool, ratio: Fraction, certificate: Any, hidden: dict[int, Shape]
) -> None:
    """Take the inequality's sides apart, and the steps away. What is left must be plainly at least 0."""
    stay, agents = (0,) * len(game.shape), range(len(game.shape))
    terms: list[Any] = [(1, None, game.played(stay)), (-ratio, None, game.played((1,) * len(stay)))]
    for i, y in zip(agents, map(number, certificate["multipliers"]), strict=True):
        moved = tuple(int(j == i) for j in agents)
        terms += (-y, i, game.played(stay, hidden.get(i, ()))), (y, i, game.played(moved, hidden.get(i, ())))
    left = game.form(shared, *terms)
    for *step, y in certificate["steps"]:
        require(number(y) >= 0, "a multiplier is negative")
        left.subtract({key: number(y) * x for key, x in game.granted(shared, *step).items()})
    require(
        all(x >= 0 for key, x in left.items() if key != (None, 0)), "the multipliers do not prove the bound"
    )


def under_every_rule(resources: Any, w: Table, ratio: Fraction | None) -> None:
    """Each row counts a resource's users only in the equilibrium, in both profiles, and only in the optimum.

    Let the agents take these parts in turn. Then each has as much value at each load in her two actions.
    """
    gains: dict[int, Fraction] = defaultdict(Fraction)
    equilibrium = optimum = Fraction(0)
    for leaving, both, joining, amount in resources:
        value = number(amount)
        require(
            min(leaving, both, joining, value) >= 0 and leaving + both + joining < len(w),
            "a resource has too many users",
        )
        gains[leaving + both] -= value * leaving
        gains[leaving + both + 1] += value * joining
        equilibrium, optimum = equilibrium + value * w[leaving + both], optimum + value * w[joining + both]
    met = (equilibrium or optimum) and (equilibrium / optimum if optimum else None) == ratio
    require(met and not any(gains.values()), "the game for every rule is no equilibrium, or not as bad")


def verify_certificate(finding: Any) -> list[str]:
    """The multipliers bound the price in every game with these agents, and the finding's game meets it."""
    subject, scope, certificate, sign = (
        finding["subject"],
        finding["scope"],
        finding["certificate"],
        sign_of(finding["scope"]),
    )
    agents, game, asked = scope["players"], structure(finding["game"]), subject["objective"]
    hidden = dict(links(scope["hide"], agents))
    require(
        asked == {"text": "poa(Gf)" if hidden else asked["text"]}
        and asked["text"] in ("poa(G)", "poa(Gf)")
        and subject["maximize"] is (sign < 0),
        "a certificate is about the worst price of anarchy",
    )
    plain = (
        "failure" not in scope
        and not subject["assume"]
        and scope["epsilon"] is None
        and (scope["evaluator"] == "absent" or not hidden)
    )
    require(plain, "a certificate has no condition, and takes hidden agents to be absent")
    if game is None or game.shape != (2,) * agents or not game.belongs(scope):
        raise Rejected("the game is outside the scope")
    if "welfare" in finding["game"]:
        tables = (table(x, game.shape) for x in (finding["game"]["welfare"], *finding["game"]["utilities"]))
        require(list(tables) == tables_of(game), "the tables are not those of the structure")
    stay = (0,) * agents
    for i in range(agents):
        here, there = (
            game.at(a, i, hidden.get(i, ())) for a in (stay, tuple(int(j == i) for j in range(agents)))
        )
        require(sign * here >= sign * there, f"Player {i + 1} gains by leaving the equilibrium")
    equilibrium, optimum = game.at(stay), game.at((1,) * agents)
    require(optimum or (equilibrium and sign < 0), "W is 0 in the optimum")
    ratio = equilibrium / optimum if optimum else None
    compare("value", finding["value"], text(ratio))
    multipliers = list(map(number, certificate["multipliers"]))
    require(
        len(multipliers) == agents * (ratio is not None) and all(y >= 0 for y in multipliers),
        "each agent needs a multiplier of 0 or more",
    )
    if isinstance(game, SetFunction):
        assert ratio is not None
        by_steps(game, scope["utility"] == ["valid"], ratio, certificate, hidden)
        return []
    kinds = game.class_kinds(scope)
    require(
        not certificate["steps"] and all(kind in game.kinds for kind in kinds),
        "the certificate is for another class",
    )
    if ratio is not None:
        each_resource(
            kinds, sign, ratio, multipliers, [sum(1 << j for j in hidden.get(i, ())) for i in range(agents)]
        )
    if rule := certificate["every_rule"]:
        require(not hidden, "the game for every rule has no links")
        under_every_rule(rule["resources"], kinds[rule["basis"]][0], ratio)
    return [OPTIMAL_RULE] * (scope["utility"] == ["optimal"] and not rule)
