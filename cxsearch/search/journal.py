"""The state of campaigns on disk, so that an interrupted run goes on where it stopped.

A frontier's cells are all kept. Any other campaign is kept only if it is long, and only until its search is
finished.
"""

import json
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from hashlib import sha256
from importlib.metadata import version
from math import inf
from pathlib import Path
from typing import Any

from cxsearch.formats.atomic import replace_file
from cxsearch.formats.json_game import from_json, to_json
from cxsearch.games.shapes import MAX_SEARCH_PROFILES
from cxsearch.problem.bound import Bound
from cxsearch.problem.found import judged
from cxsearch.problem.proof import Attempt, ClosedCase, Exclusion
from cxsearch.problem.question import Witness
from cxsearch.search.campaign import Campaign
from cxsearch.search.settings import Settings

# An open cell is written again once it has had this much more of the budget.
_INTERVAL = 2
_LONG_SECONDS = 5

_version = cache(version)


class Journal:
    def __init__(self, settings: Settings, of_map: bool = False) -> None:
        # With a budget of work, a run must repeat whatever came before it.
        self._enabled = settings.save and (of_map or settings.work == inf)
        self._settings, self._of_map = settings, of_map
        self._folder = settings.archive.folder / ".frontier"
        self._earlier: dict[Campaign, float] = {}
        self._recorded: dict[Campaign, float] = {}

    def spent(self, campaign: Campaign) -> float:
        """In this run and in those that it resumes."""
        return self._earlier.get(campaign, 0) + campaign.spent

    @cached_property
    def _existed(self) -> bool:
        return self._folder.is_dir()

    def _path(self, campaign: Campaign) -> Path:
        question, settings = campaign.question, self._settings
        asked = (
            question.subject,
            question.space,
            question.evaluator,
            sorted(question.without),
            question.dynamics,
            campaign.target,
            self._of_map,
        )
        key = repr((asked, settings.engine, settings.seed, settings.cross_check, _version("cxsearch")))
        return self._folder / f"{sha256(key.encode()).hexdigest()[:20]}.json"

    def record(self, last: bool) -> None:
        """Failing to write costs only the resumption, and the archive reports its own failure at the end."""
        finished = last and not self._of_map and all(campaign.done for campaign in self._recorded)
        for campaign, recorded in self._recorded.items():
            if finished and recorded:
                with suppress(OSError):
                    self._path(campaign).unlink()
            elif finished or not (self._of_map or self.spent(campaign) > _LONG_SECONDS):
                continue
            elif (spent := self.spent(campaign)) > recorded and (
                last or campaign.done or spent > recorded + _INTERVAL
            ):
                self._recorded[campaign], path, state = spent, self._path(campaign), _state(campaign, spent)
                with suppress(OSError):
                    if not (ignore := path.with_name(".gitignore")).exists():
                        replace_file(ignore, b"*\n")
                    replace_file(path, json.dumps({"state": state, "seal": _seal(path, state)}).encode())

    def restore(self, campaign: Campaign) -> None:
        """Give the campaign what an earlier run found and proved, and record it from now on."""
        question = campaign.question
        if not (self._enabled and question.encodable) or question.space.profiles > MAX_SEARCH_PROFILES:
            return
        # A bound is taken on trust, so an entry that is damaged or edited is ignored and its cell is redone.
        with suppress(OSError, ValueError, KeyError, TypeError):
            if self._existed:
                self._restore(campaign, self._path(campaign))
        self._recorded[campaign] = self._earlier.get(campaign, 0)

    def _restore(self, campaign: Campaign, path: Path) -> None:
        entry = json.loads(path.read_bytes())
        if entry["seal"] != _seal(path, state := entry["state"]):
            return
        if (best := state["best"]) and (
            found := judged(campaign.question, Witness(from_json(best["game"])), best["engine"])
        ):
            campaign.offer(replace(found, limit=_number(best["limit"]), lemmas=frozenset(best["lemmas"])))
        # The queries of an earlier run are gone, so a proof that is to be exported is made again.
        if not self._settings.queries:
            question, ledger = campaign.exclusion.question, campaign.ledgers[-1]
            if cases := {tuple(k): x and ClosedCase(x[0], _bound(x[1])) for k, x in state["cases"]}:
                last = Attempt(question, len(cases), *_grounds(state["last"]))
                campaign.offer(replace(ledger, cases=cases, last=last, tried=True))
            campaign.offer(Exclusion(question, _bound(state["floor"]), *_grounds(state["grounds"])))
            self._earlier[campaign] = float(state["spent"])


def _state(campaign: Campaign, spent: float) -> dict[str, object]:
    best, proved, ledger = campaign.best, campaign.exclusion, campaign.ledgers[-1]
    cases = {} if campaign.done else ledger.cases
    return {
        "spent": spent,
        "floor": _bound_json(proved.bound),
        "grounds": _grounds_json(proved),
        "cases": [[list(k), x and [x.text, _bound_json(x.bound)]] for k, x in cases.items()],
        "last": ledger.last and _grounds_json(ledger.last),
        "best": best
        and {
            "game": to_json(best.witness.game),
            "limit": str(best.limit),
            "engine": best.engine,
            "lemmas": sorted(best.lemmas),
        },
    }


def _grounds_json(proof: Exclusion | Attempt) -> list[object]:
    return [sorted(proof.lemmas), proof.solver, proof.cross_checked]


def _grounds(stored: list[Any]) -> tuple[frozenset[str], str | None, bool]:
    return frozenset(stored[0]), stored[1], stored[2]


def _bound_json(bound: Bound) -> list[object]:
    return [str(bound.value), bound.inclusive]


def _bound(stored: list[Any]) -> Bound:
    return Bound(_number(stored[0]), stored[1])


def _number(text: str) -> Fraction | float:
    return float(text) if "inf" in text else Fraction(text)


def _seal(path: Path, state: object) -> str:
    return sha256(json.dumps([path.name, state]).encode()).hexdigest()
