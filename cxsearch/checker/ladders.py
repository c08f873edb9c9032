"""That a ladder works at every length."""

from fractions import Fraction
from itertools import pairwise, product
from math import inf
from typing import Any

from cxsearch.checker.definitions import CLASSES
from cxsearch.checker.evaluators import FAMILIES, OF_SORTED, evaluate
from cxsearch.checker.failure import Failure
from cxsearch.checker.games import Game
from cxsearch.checker.reading import Shape, number, require


def weighs_payoffs(evaluator: str, count: int) -> bool:
    """Whether it is named as a sum of `count` sorted payoffs, with no weight below 0 and some above."""
    if evaluator.partition(":")[0] not in ("hurwicz", "owa", *OF_SORTED):
        return False
    rises = [evaluate(evaluator, [Fraction(k >= count - n) for k in range(count)]) for n in range(count + 1)]
    return all(a <= b for a, b in pairwise(rises)) and rises[0] < rises[-1]


class Ladder:
    """Games in which one block of columns repeats between two ends. All numbers are in units of epsilon.

    Column c matters in the rows c to c + band - 1, its band, and W is 0 elsewhere. The manual's page on
    constructions has the argument that leads from `stretches` to every greater number of repeats.
    """

    def __init__(self, given: Any, game_class: str, evaluator: str, measure: str, concept: str) -> None:
        self.top, self.block, self.bottom = (given[part] for part in ("top", "block", "bottom"))
        self.drop, self.peak, self.rest = (number(given[key]) for key in ("drop", "peak", "rest"))
        self.band, self.hidden, self.trim = (
            len(self.block[0]["welfare"]),
            len(self.block[0]["own"]),
            given["trim"],
        )
        self.game_class, self.evaluator = game_class, evaluator
        require(
            evaluator in FAMILIES[:2] or weighs_payoffs(evaluator, self.hidden),
            "a ladder needs weights on the sorted payoffs",
        )
        require(game_class in ("identical", "potential"), "a ladder has identical interests or a potential")
        require(measure in ("q-minus", "q-plus") and concept in ("abr", "ss"), "a ladder is about abr or ss")
        ends = len(self.top), len(self.bottom)
        trimmed = all(0 <= cut <= min(end, self.band - 1) for cut, end in zip(self.trim, ends, strict=True))
        require(self.drop > 0 and trimmed, "the drop is not positive, or the trim cuts into the block")
        # Otherwise Q's denominator is the greatest W: optima are recurrent, and they alone are stable.
        self.climbs = (measure, concept) == ("q-minus", "abr")
        self.known: dict[int, tuple[Failure, dict[int, int]]] = {}

    def shape(self, repeats: int) -> Shape:
        count = len(self.top) + repeats * len(self.block) + len(self.bottom)
        return count + self.band - 1 - sum(self.trim), self.hidden, count

    def built(self, repeats: int) -> tuple[Failure, dict[int, int]]:
        """The game, and the column of each profile of the band."""
        if repeats in self.known:
            return self.known[repeats]
        rows, hidden, count = shape = self.shape(repeats)
        require(rows * hidden * count <= 10**5, "the ladder is too large to check")
        columns = [(c, repeats) for c in self.top] + [
            (c, k) for k in range(repeats)[::-1] for c in self.block
        ]
        columns += [(c, 0) for c in self.bottom]
        w, u, band = [], [], {}
        for a, (r, x, c) in enumerate(product(*map(range, shape))):
            (column, level), d = columns[c], r + self.trim[0] - c
            if 0 <= d < self.band:
                band[a] = c
            w.append(number(column["welfare"][d][x]) + level * self.drop if a in band else Fraction(0))
            u.append(w[a] + number(column["own"][x]))
        scope = {"shape": shape, "hide": "1:2", "evaluator": self.evaluator}
        self.known[repeats] = Failure(scope, w, [u, w, w]), band
        return self.known[repeats]

    def works(self, repeats: int) -> bool:
        """Whether, after the failure, play rests at `rest` or below, though it was at the peak before."""
        (on, band), height = self.built(repeats), self.peak + repeats * self.drop
        return (
            on.gf is not None
            and on.eps <= 1
            and min(on.w) >= 0
            and max(on.w) == height > 0
            and CLASSES[self.game_class](on.g, on.w)
            # So raising the whole band changes no best reply.
            and all(
                a in band
                for game in (on.g, on.gf)
                for (i, _), best in zip(game.lines, game.replies, strict=True)
                for a in best
                if i != 1
            )
            and on.welfare(max, on.gf.abr) <= self.rest
            and (not self.climbs or on.welfare(min, on.g.abr) == height)
        )

    def stretches(self, repeats: int) -> bool:
        """Whether it works at this length in a way that carries over to all greater ones."""
        (on, band), period, reach = self.built(repeats), len(self.block), self.band - 1
        first, last = len(self.top), len(self.top) + repeats * period - 1
        start = first + repeats // 2 * period
        end = start + period - 1
        if not (first + reach <= start and end + reach <= last and self.works(repeats) and on.gf):
            return False

        def columns(low: float, high: float) -> set[int]:
            return {a for a, c in band.items() if low <= c <= high}

        def settles(game: Game, beyond: set[int], starts: set[int], within: set[int]) -> bool:
            """Its recurrent states lie `beyond` the middle block, and the starts reach them from `within`."""
            reached, size = set(game.abr), 0
            while size < (size := len(reached)):
                for (_, line), best in zip(game.lines, game.replies, strict=True):
                    reached.update(within.intersection(line) if reached.intersection(best) else ())
            return game.abr <= beyond and starts <= reached

        falls = settles(on.gf, columns(end + 1, inf), columns(start, inf), columns(first + reach, inf))
        climbs = settles(on.g, columns(0, start - 1), columns(0, end), columns(0, last - reach))
        return (
            falls and (climbs or not self.climbs) and on.welfare(max, frozenset(columns(0, end))) == max(on.w)
        )
