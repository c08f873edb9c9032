"""Each kind of finding, against what it records."""

from fractions import Fraction
from functools import partial
from math import inf
from typing import Any

from cxsearch.checker.claims import Claim, certified, objective
from cxsearch.checker.definitions import class_test
from cxsearch.checker.failure import Failure
from cxsearch.checker.ladders import Ladder
from cxsearch.checker.operators import arithmetic
from cxsearch.checker.prices import OPTIMAL_RULE, verify_certificate
from cxsearch.checker.reading import Rejected, compare, number, require, table, text
from cxsearch.checker.structures import STRUCTURED, structure

FORMATS = ("cxsearch-finding/1", "cxsearch-finding/2")


def sense(subject: Any) -> tuple[int, str, str]:
    """The sign that turns the objective into one to minimise, and the keys of its bound and its extreme."""
    return (-1, "upper_bound", "supremum") if subject.get("maximize") else (1, "lower_bound", "infimum")


def consistent(subject: Any, bounds: Any) -> None:
    sign, *keys = sense(subject)
    low, extreme = (None if bounds[key] is None else sign * number(bounds[key]) for key in keys)
    require(extreme is not None or bounds["attained"] is None, f"attained is given without an {keys[1]}")
    require(extreme is None or (low is not None and low <= extreme), f"the {keys[1]} passes its {keys[0]}")


def verify_proof(finding: Any) -> list[str]:
    """A proof is about all games, so without a solver only its parts can be held against each other."""
    scope, shows, about_claim = finding["scope"], finding["shows"], "claim" in finding["subject"]
    _, bound, extreme = sense(finding["subject"])
    if scope["class"] not in STRUCTURED:
        class_test(scope["class"])
    require(scope["shapes"] and all(x in scope["shapes"] for x in shows["vacuous_on"]), "the shapes disagree")
    require(about_claim or len(scope["shapes"]) == 1, "a bound is about one shape")
    bounded = not about_claim and not shows["vacuous_on"]
    require(bounded == (shows[bound] is not None), f"the {bound} is missing or out of place")
    consistent(finding["subject"], shows)
    require(
        (shows[extreme] is None) == (finding["game"] is None), f"the {extreme}, and nothing else, has a game"
    )
    if shows[extreme] is not None:
        require(number(shows[extreme]) == number(shows[bound]), f"the {extreme} is not the bound")
        require(shows["strict"] == (shows["attained"] is False), "strict and attained disagree")
    return ["the proof, which was not repeated"]


def verify_construction(finding: Any) -> list[str]:
    subject, scope, shows, unchecked = finding["subject"], finding["scope"], finding["shows"], []
    require(
        scope["hide"] == "1:2"
        and not (subject.get("assume") or {"coupling", "rule", "failure"} & scope.keys()),
        "a ladder has the link 1:2 and no assumption",
    )
    ladder = Ladder(
        finding["ladder"], scope["class"], scope["evaluator"], subject["measure"], subject["concept"]
    )
    compare("shows.loss_per_action", shows["loss_per_action"], str(ladder.drop / len(ladder.block)))
    lengths, reference = shows["lengths"], shows["reference"]
    for repeats in lengths:
        require(repeats > 0 and ladder.works(repeats), f"the ladder fails with {repeats} repeat(s)")
    require(
        reference is None or ladder.stretches(reference), "the ladder does not stretch from its reference"
    )
    every = reference is not None and set(range(1, reference + 1)) <= set(lengths)
    compare("shows.every_length", shows["every_length"], every)
    head = {(ladder.shape(1), None, None)}
    for given in finding["instances"]:
        repeats, epsilon = given["repeats"], number(given["epsilon"])
        require(repeats > 0 and epsilon > 0, "an instance has no repeat, or no epsilon above 0")
        height = ladder.peak + repeats * ladder.drop
        lift = max(1 / epsilon - height, 0)
        derived = {"shape": list(ladder.shape(repeats)), "value": str((ladder.rest + lift) / (height + lift))}
        compare("instance", given, derived)
        head.add((tuple(given["shape"]), given["epsilon"], given["value"]))
        if repeats not in lengths and (reference is None or repeats < reference):
            unchecked.append(f"the game with {repeats} repeats")
    require(
        (tuple(scope["shape"]), scope["epsilon"], finding["value"]) in head, "the scope is not an instance's"
    )
    return unchecked


def verify_formula(finding: Any) -> list[str]:
    """The pieces must cover every epsilon once. Each game is judged at the one point that the file names."""
    subject, scope = finding["subject"], finding["scope"]
    sign, _, extreme = sense(subject)
    edge: tuple[Fraction | float, bool] = 0, True
    for piece in finding["pieces"]:
        low, high = number(piece["from"]), inf if piece["to"] is None else number(piece["to"])
        point = low == high and piece["includes_from"] and piece["includes_to"]
        require(
            (low, piece["includes_from"]) == edge and (low < high or point),
            "the pieces overlap or leave a gap",
        )
        require(piece["proved"] == (piece["proof"] is not None), "a proof is missing or out of place")
        require(piece["proved"] or piece["attained"] is None, "attained is given without a proof")
        require(
            (piece[extreme] is None) == (piece["game"] is None),
            f"the {extreme}, and nothing else, has a game",
        )
        edge = high, not piece["includes_to"]
        if (game := piece["game"]) is None:
            continue
        eps, delta = (number(piece["example"][key]) for key in ("epsilon", "delta"))
        at = partial(arithmetic, eps=eps, delta=delta)
        require(eps == low if point else low < eps < high, "the example lies outside its piece")
        require(all(0 < delta < at(limit) for limit in game["delta_below"]), "delta is out of its range")
        w, *u = (table(x, scope["shape"], at) for x in (game["welfare"], *game["utilities"]))
        on = certified(Failure(scope, w, u, None, structure(game, at)), piece["example"]["potentials"])
        member = min(w) >= 0 and max(w) == 1 and on.eps <= eps and on.belongs(scope)
        where = subject.get("assume") or {"text": "True"}
        require(member and Claim.of(on, where, bool), "a game is outside the scope")
        q, said = objective(on, subject), at(piece[extreme])
        compare("example.value", piece["example"]["value"], text(q))
        agrees = q is not None and sign * q >= sign * said and piece["attained"] in (None, q == said)
        require(
            agrees or not piece["proved"],
            f"at {eps} the game has the value {q}, against the {extreme} {said}",
        )
    require(edge[0] == inf, "the pieces stop short")
    return ["the proofs, which were not repeated, and each game at any but one epsilon and delta"]


def read_failure(finding: Any) -> Failure:
    return certified(Failure.read(finding), finding["certificates"]["potentials"])


def verify(finding: Any) -> list[str]:
    require(finding["format"] in FORMATS, f"the format {finding['format']!r} is unknown")
    kind, subject, scope, unchecked = finding["kind"], finding["subject"], finding["scope"], []
    others = {
        "proof": verify_proof,
        "construction": verify_construction,
        "formula": verify_formula,
        "certificate": verify_certificate,
    }
    if kind in others and finding["format"] != FORMATS[0]:
        return others[kind](finding)
    require(kind in ("objective", "counterexample", "witness", "game"), f"the kind {kind!r} is unknown")
    failure = read_failure(finding)
    top = max(failure.w)
    require(min(failure.w) >= 0 and (top == 1 or (top == 0 and kind == "game")), "W is not normalised")
    require(failure.belongs(scope), f"the game is not in the class {scope['class']!r}")
    unchecked += [OPTIMAL_RULE] * (scope.get("utility") == ["optimal"])
    limit = scope["epsilon"]
    require(limit is None or failure.eps <= number(limit), f"eps is {failure.eps}, above the scope's {limit}")
    compare("record", finding["record"], failure.record())
    compare("certificates.sorted_dominance", finding["certificates"]["sorted_dominance"], failure.dominance)
    if scope["evaluator"].startswith("python:"):
        unchecked.append(f"that the proxy table is the work of {scope['evaluator']}")

    wanted = {"assume": True} if subject.get("assume") else {}
    if kind in ("counterexample", "witness"):
        wanted["claim"] = kind == "witness"
    for key, truth in wanted.items():
        if (source := subject[key]["text"]).startswith("python:"):
            unchecked.append(f"that {source} is {truth} on this game")
        else:
            compare(f"subject.{key}", truth, Claim.of(failure, subject[key], bool))

    value, (sign, *keys) = None, sense(subject)
    if kind == "objective" and (source := subject.get("objective", {"text": ""})["text"]).startswith(
        "python:"
    ):
        value = number(finding["value"])
        unchecked.append(f"that {source} is {value} on this game")
    elif kind == "objective":
        require((value := objective(failure, subject)) is not None, "the objective is undefined")
    compare("value", finding["value"], text(value))
    for key in keys:
        if (bound := finding["provenance"][key]) is not None:
            require(
                value is not None and sign * value >= sign * number(bound),
                f"the value passes its {key} {bound}",
            )
            unchecked.append(f"the solver's {key.replace('_', ' ')} {bound}, which is about all games")
    consistent(subject, how := finding["provenance"])
    if how["attained"] is not None:
        attains = value == number(how[keys[1]])
        require(
            attains is how["attained"],
            f"the value {'attains an unattained' if attains else 'is not the attained'} {keys[1]}",
        )
    return unchecked


def check(finding: Any) -> list[str]:
    """Raise `Rejected` unless the finding is true. Return what in it could not be checked."""
    try:
        return verify(finding)
    except (ArithmeticError, AttributeError, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise Rejected(f"malformed ({type(error).__name__}: {error!s:.200})") from None
    except (RecursionError, MemoryError):
        raise Rejected("malformed (nested too deeply)") from None
