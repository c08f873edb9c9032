"""The ways in which a link can fail, and the states and views that each gives.

A state is a profile with a memory, numbered profile·memories + memory. Only `last-seen` has more than one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from math import prod

import numpy as np

from cxsearch.errors import choice
from cxsearch.games.exact import Array
from cxsearch.games.links import Links
from cxsearch.games.shapes import Profile, Shape


class Outage(StrEnum):
    """At each revision, an observer's links are all up or all down."""

    PERMANENT = "permanent"
    INTERMITTENT = "intermittent"
    LAST_SEEN = "last-seen"

    @property
    def uses_proxies(self) -> bool:
        return self is not Outage.LAST_SEEN


def parse_outage(name: object) -> Outage:
    return Outage(choice("failure", name, [outage.value for outage in Outage]))


@dataclass(frozen=True)
class View:
    """One table by which a player may revise."""

    player: int
    blind: bool = False
    """Whether it holds her proxies."""
    reads: Array | None = None
    """For each state, the profile that she takes it for, if that is not its own."""
    refresh: Array | None = None
    """For each state, the one in which her memory is right. She may go there first, and revise from there."""


@dataclass(frozen=True)
class States:
    shape: Shape
    links: Links = ()
    outage: Outage = Outage.PERMANENT

    @cached_property
    def remembered(self) -> Links:
        """The links whose last seen action is part of a state. The last one runs fastest."""
        return self.links if self.outage is Outage.LAST_SEEN else ()

    @cached_property
    def memories(self) -> int:
        return prod(self.shape[j] for _, j in self.remembered)

    @cached_property
    def count(self) -> int:
        return prod(self.shape) * self.memories

    def stride(self, i: int) -> int:
        return prod(self.shape[i + 1 :]) * self.memories

    def actions(self, i: int) -> Array:
        """Player i's action in each state."""
        return np.arange(self.count, dtype=np.int32) // self.stride(i) % self.shape[i]

    def lines(self, i: int) -> Array:
        """Rows of the states that differ only in player i's action."""
        states = np.arange(self.count, dtype=np.int32).reshape(-1, self.shape[i], self.stride(i))
        return states.swapaxes(1, 2).reshape(-1, self.shape[i])

    def split(self, state: int) -> tuple[Profile, Profile]:
        """Its profile, and the action that is remembered on each link."""
        digits: list[int] = []
        for count in reversed([*self.shape, *(self.shape[j] for _, j in self.remembered)]):
            state, digit = divmod(state, count)
            digits.insert(0, digit)
        return tuple(digits[: len(self.shape)]), tuple(digits[len(self.shape) :])

    def views(self, i: int) -> Iterator[View]:
        if not any(observer == i for observer, _ in self.links):
            yield View(i)
        elif self.outage is Outage.LAST_SEEN:
            yield self._from_memory(i)
        else:
            yield from [View(i)] * (self.outage is Outage.INTERMITTENT)
            yield View(i, blind=True)

    def _from_memory(self, i: int) -> View:
        states, stride = np.arange(self.count, dtype=np.int32), self.memories
        reads, refresh = states // self.memories, states.copy()
        for observer, j in self.remembered:
            stride //= self.shape[j]
            if observer == i:
                error = states // stride % self.shape[j] - self.actions(j)
                reads += error * (self.stride(j) // self.memories)
                refresh -= error * stride
        return View(i, False, reads, refresh)

    def profiles_read(self, view: View, states: Array) -> Array:
        if view.reads is not None:
            return np.asarray(view.reads[states])
        return states if self.memories == 1 else states // self.memories
