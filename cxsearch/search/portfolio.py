"""Which engines work on a question, and each one's share of the time."""

import time
from collections import Counter
from typing import TYPE_CHECKING

from cxsearch.engines import cpsat as gridding
from cxsearch.engines import growing, proving, sampling, stacking
from cxsearch.engines.annealing import engine as annealing
from cxsearch.runtime.scheduler import Lane

if TYPE_CHECKING:
    from cxsearch.search.campaign import Campaign

# Sizes in profiles. Under `auto`, whole-shape models are tried only where they have a chance.
TINY, SMALL, PROVABLE, GRIDDABLE, REFINABLE, GROWABLE = 18, 24, 64, 100, 150, 1_000


def lanes(campaign: "Campaign") -> list[Lane]:
    """An engine that gains from running in parallel gets a lane for each job."""
    question, settings = campaign.question, campaign.settings
    uses, auto, steers = settings.uses, settings.engine == "auto", annealing.steers(question)
    profiles, jobs = question.space.profiles, range(campaign.jobs)
    chosen = []
    if campaign.proving:
        # On the smallest shapes Z3 gets a head start, which is usually all that it needs.
        share, delay = (1.5, -2.5) if profiles <= TINY else (0.7, 0) if profiles <= SMALL else (0.3, 0.3)
        for proof in dict.fromkeys([campaign.proof, campaign.bounding]):
            chosen += [Lane(proving.lane(campaign, proof), share, delay) for _ in jobs]
        if campaign.minimising and not campaign.only_target:
            chosen.append(Lane(proving.floor_lane(campaign, campaign.bounding), 0.3, 0.5))
    if uses("cpsat") and growing.applies(question) and 8 < profiles <= GROWABLE:
        tries: Counter[growing.Move] = Counter()
        chosen.append(Lane(growing.lane(campaign, tries, retry=False), 1))
        chosen += [Lane(growing.lane(campaign, tries, retry=True), 0.2 if auto else 2) for _ in jobs]
    if uses("cpsat") and growing.applies(question) and SMALL < profiles <= REFINABLE:
        chosen.append(Lane(gridding.refining_lane(campaign), 1, 0.7))
    if (uses("cpsat") or uses("anneal")) and growing.applies(question):
        chosen.append(Lane(stacking.lane(campaign), 1.5))
    if settings.engine == "anneal" and not settings.scheduler:
        # Nothing else would find a game, and workers stopped in mid-compilation would never fill the cache.
        start = time.monotonic()
        annealing.compile_for(question)
        campaign.scheduler.budget.deadline += max(time.monotonic() - start - 1, 0)
    if uses("anneal") and campaign.minimising:
        # Its graded score is made for best replies, and its moves do most where g_i is free.
        at_home = question.space.game_class == "potential" and growing.applies(question)
        share = 0.3 if not steers else 4 if at_home else 1
        chosen += [Lane(annealing.lane(campaign), share, 0.3 * auto) for _ in jobs]
    if uses("anneal") and not steers:
        chosen += [Lane(annealing.walking_lane(campaign), 0.3, 0.2 * auto) for _ in jobs]
    if uses("cpsat") and question.encodable and (profiles <= GRIDDABLE or not auto):
        chosen.append(Lane(gridding.lane(campaign), 0.1 if steers else 1, 0.2 * auto))
    if uses("hypothesis"):
        chosen += [Lane(sampling.lane(campaign, not k), 0.05 if steers else 0.5, 0.1 * steers) for k in jobs]
    return chosen
