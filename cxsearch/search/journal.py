"""The state of a frontier's cells on disk, so that an interrupted run goes on where it stopped."""

import json
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from cxsearch.formats.atomic import replace_file
from cxsearch.formats.json_game import from_json, to_json
from cxsearch.games.shapes import MAX_SEARCH_PROFILES
from cxsearch.problem.bound import Bound
from cxsearch.problem.found import judged
from cxsearch.problem.proof import Exclusion
from cxsearch.problem.question import Witness
from cxsearch.search.campaign import Campaign
from cxsearch.search.settings import Settings

# An open cell is written again once it has had this much more of the budget.
_INTERVAL = 2

_version = cache(version)


class Journal:
    def __init__(self, settings: Settings, enabled: bool) -> None:
        self._settings, self._enabled = settings, enabled and settings.save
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
        )
        key = repr((asked, settings.engine, settings.seed, settings.cross_check, _version("cxsearch")))
        return self._folder / f"{sha256(key.encode()).hexdigest()[:20]}.json"

    def record(self, last: bool) -> None:
        """Failing to write costs only the resumption, and the archive reports its own failure at the end."""
        for campaign, recorded in self._recorded.items():
            if (spent := self.spent(campaign)) > recorded and (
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
            (text, inclusive), lemmas = state["floor"], frozenset(state["lemmas"])
            bound = Bound(_number(text), inclusive)
            campaign.offer(
                Exclusion(campaign.exclusion.question, bound, lemmas, state["solver"], state["cross_checked"])
            )
            self._earlier[campaign] = float(state["spent"])


def _state(campaign: Campaign, spent: float) -> dict[str, object]:
    best, proved = campaign.best, campaign.exclusion
    return {
        "spent": spent,
        "floor": [str(proved.bound.value), proved.bound.inclusive],
        "lemmas": sorted(proved.lemmas),
        "solver": proved.solver,
        "cross_checked": proved.cross_checked,
        "best": best
        and {
            "game": to_json(best.witness.game),
            "limit": str(best.limit),
            "engine": best.engine,
            "lemmas": sorted(best.lemmas),
        },
    }


def _number(text: str) -> Fraction | float:
    return float(text) if "inf" in text else Fraction(text)


def _seal(path: Path, state: object) -> str:
    return sha256(json.dumps([path.name, state]).encode()).hexdigest()
