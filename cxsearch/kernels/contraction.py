"""The kernel for stochastic stability: one pass of Edmonds' contraction, with no root.

The resistance of a move to b is max(line) − U_i(b), wherever on the line it starts. So one best reply of
each line serves as the line's hub: the others reach it for nothing, and it alone has the costly edges. Any
other process has no payoffs here, and lists its costly moves.

Every set of states without a way out yet deepens at the same rate. When its depth reaches its cheapest exit,
it either drains into another such set and stops, or closes a cycle and swallows the sets on it. A state's
stochastic potential is how far it lags behind the deepest one. If only the stable states are wanted, the
pass ends as soon as one set is left deepening, which is usually long before it has seen the whole graph.

Exits wait in pairing heaps. A node's key is relative to its parent's, so a whole heap shifts in one step.
"""

import numpy as np

from cxsearch.games.exact import Array

NONE = -1
CHILD, SIBLING, TARGET = 0, 1, 2
Workspace = tuple[Array, Array, Array, Array, Array, Array, Array]
"""Four scratch arrays, and any listed moves: each state's first; each one's next and its target; its cost."""


def workspace(u: Array, moves: int = 0) -> Workspace:
    """Scratch arrays for games of this size. Pages that the pass never touches cost nothing."""
    players, size = u.shape
    slots = (2 * players + 1) * size + moves
    return (
        np.empty((6, size), np.int32),
        np.empty(size, u.dtype),
        np.empty((slots, 3), np.int32),
        np.empty(slots, u.dtype),
        np.empty(0, np.int32),
        np.empty((0, 2), np.int32),
        np.empty(0, u.dtype),
    )


def find(parent: Array, a: int) -> int:
    while parent[a] != a:
        parent[a] = parent[parent[a]]
        a = parent[a]
    return a


def meld(node: Array, key: Array, a: int, b: int) -> int:
    if a == NONE:
        return b
    if b == NONE:
        return a
    if key[b] < key[a]:
        a, b = b, a
    key[b] -= key[a]
    node[b, SIBLING] = node[a, CHILD]
    node[a, CHILD] = b
    return a


def pop(node: Array, key: Array, root: int) -> int:
    """The heap that is left without its root."""
    pairs = NONE
    a = node[root, CHILD]
    while a != NONE:
        b = node[a, SIBLING]
        rest = NONE if b == NONE else node[b, SIBLING]
        a = meld(node, key, a, b)
        node[a, SIBLING] = pairs
        pairs = a
        a = rest
    heap = NONE
    while pairs != NONE:
        rest = node[pairs, SIBLING]
        heap = meld(node, key, heap, pairs)
        pairs = rest
    if heap != NONE:
        key[heap] += key[root]
    return heap


def push(node: Array, key: Array, heap: int, slot: int, target: int, value: int) -> int:
    node[slot, CHILD] = NONE
    node[slot, TARGET] = target
    key[slot] = value
    return meld(node, key, heap, slot)


def contract(u: Array, shape: Array, reply: Array, work: Workspace, whole: bool, v: Array) -> None:
    """Fill `v` with the stochastic potentials, least 0. Unless `whole`, some positive ones read −1."""
    players, size = u.shape
    scratch, stopped, node, key, first, listed, costs = work
    group, basin, leads_to, exits = scratch[0], scratch[1], scratch[2], scratch[3]
    owner, swallowed = scratch[4], scratch[5]
    unseen = NONE - 1
    for a in range(size):
        group[a] = basin[a] = a
        exits[a] = unseen
        stopped[a] = 0
    # Slots below `size` queue the deepening sets by the time of their next exit; the rest are edges.
    queue = NONE
    deepening = 0
    for a in range(size):
        leads_to[a] = NONE
        for i in range(len(reply)):
            root = find(basin, reply[i, a])
            if root != a:
                leads_to[a] = reply[i, a]
                basin[a] = root
                break
        if leads_to[a] == NONE:
            queue = push(node, key, queue, a, a, 0)
            deepening += 1
    slot = size
    count = 0
    last_stop = key[queue]
    while True:
        root = queue
        now = key[root]
        if deepening == 1 and now > last_stop and not whole:
            break
        queue = pop(node, key, root)
        heap = exits[root]
        a = root
        if heap == unseen:
            heap = NONE
        else:
            target = node[heap, TARGET]
            heap = pop(node, key, heap)
            if find(basin, target) != root:
                basin[root] = find(basin, target)
                leads_to[root] = target
                exits[root] = heap
                stopped[root] = last_stop = now
                deepening -= 1
                continue
            a = find(group, target)
        while True:
            if a != root:
                group[a] = owner[a] = root
                v[a] = now - stopped[a]
                swallowed[count] = a
                count += 1
            if exits[a] == unseen:
                stride = size
                move = first[a] if len(first) else NONE
                while move != NONE:
                    if group[listed[move, 1]] != root:
                        heap = push(node, key, heap, slot, listed[move, 1], now + costs[move])
                        slot += 1
                    move = listed[move, 0]
                for i in range(len(reply)):
                    b = reply[i, a]
                    if find(group, b) != root:
                        heap = push(node, key, heap, slot, b, now)
                        slot += 1
                    if i >= players:
                        continue
                    block = stride
                    stride //= shape[i]
                    if b <= a and u[i, b] == u[i, a]:
                        start = a - a % block + a % stride
                        for b in range(start, start + block, stride):
                            if u[i, b] < u[i, a] and group[b] != root:
                                heap = push(node, key, heap, slot, b, now + u[i, a] - u[i, b])
                                slot += 1
            elif exits[a] != NONE:
                key[exits[a]] += v[a]
                heap = meld(node, key, heap, exits[a])
            if a == root:
                break
            a = find(group, leads_to[a])
            if a == root:
                break
        if count == size - 1:
            break
        while find(group, node[heap, TARGET]) == root:
            heap = pop(node, key, heap)
        exits[root] = heap
        queue = push(node, key, queue, root, root, key[heap])
    for a in range(size):
        if group[a] == a:
            v[a] = 0 if a == root else -1
    for k in range(count - 1, -1, -1):
        a = swallowed[k]
        v[a] = -1 if v[owner[a]] < 0 else v[a] + v[owner[a]]
