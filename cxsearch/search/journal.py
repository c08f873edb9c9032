"""The state of a frontier's cells on disk, so that an interrupted run goes on where it stopped."""

import json
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from cxsearch.formats.atomic import write_atomically
from cxsearch.formats.json_game import from_json, to_json
from cxsearch.lemmas.loss_bound import ANYTHING, Bound
from cxsearch.problem.question import Witness
from cxsearch.search.campaign import Campaign
from cxsearch.witnesses.polish import judged


def _path(campaign: Campaign) -> Path | None:
    settings = campaign.settings
    if not (settings.save and campaign.question.encodable):
        return None
    key = repr((campaign.question, campaign.target, settings.engine, settings.seed, version("cxsearch")))
    return settings.archive.folder / ".frontier" / f"{sha256(key.encode()).hexdigest()[:20]}.json"


def _seal(path: Path, state: object) -> str:
    return sha256(json.dumps([path.name, state]).encode()).hexdigest()


def record(campaign: Campaign, spent: float) -> None:
    """Failing to write costs only the resumption, and the archive reports its own failure at the end."""
    if not (path := _path(campaign)):
        return
    best, floor = campaign.best, campaign.bounding.floor
    state = {
        "spent": spent,
        "floor": [None if floor == ANYTHING else str(floor.value), floor.inclusive],
        "best": best
        and {"game": to_json(best.witness.game), "limit": str(best.limit), "engine": best.engine},
    }
    with suppress(OSError):
        write_atomically(path.with_name(".gitignore"), b"*\n")
        write_atomically(path, json.dumps({"state": state, "seal": _seal(path, state)}).encode())


def restore(campaign: Campaign) -> float:
    """Give the campaign what an earlier run found and proved. Returns what that run spent on it."""
    # A bound is taken on trust, so an entry that is damaged or edited is ignored and its cell is redone.
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (path := _path(campaign)) and (entry := json.loads(path.read_bytes()))["seal"] == _seal(
            path, state := entry["state"]
        ):
            if best := state["best"]:
                found = judged(campaign.question, Witness(from_json(best["game"])), best["engine"])
                campaign.offer(found and replace(found, limit=Fraction(best["limit"])))
            value, inclusive = state["floor"]
            campaign.bounding.assume(ANYTHING if value is None else Bound(Fraction(value), inclusive))
            return float(state["spent"])
    return 0
