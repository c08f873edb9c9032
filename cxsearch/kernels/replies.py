"""Kernels for best replies: equilibria and recurrent classes.

Kernels are plain Python over arrays, so that one source runs compiled on int64 and as it stands on numbers
of any size. `u[i, a]` is player i's payoff at the profile with flat index a.
"""

from cxsearch.games.exact import Array


def link_line(u: Array, reply: Array, i: int, start: int, stride: int, count: int) -> None:
    """Give each profile of a line one successor, with the reachability of the best-reply graph.

    Tied best replies form a ring in index order, and the line's other profiles point into it. So the graph
    has n·|A| edges however many actions tie.
    """
    first = start
    top = u[i, start]
    for k in range(1, count):
        if u[i, start + k * stride] > top:
            first = start + k * stride
            top = u[i, first]
    following = first
    for k in range(count - 1, -1, -1):
        a = start + k * stride
        reply[i, a] = following
        following = a if u[i, a] == top else following


def link_replies(u: Array, shape: Array, reply: Array) -> None:
    size = u.shape[1]
    stride = size
    for i in range(len(shape)):
        block = stride
        stride //= shape[i]
        for base in range(0, size, block):
            for start in range(base, base + stride):
                link_line(u, reply, i, start, stride, shape[i])


def mark_equilibria(u: Array, reply: Array, out: Array) -> None:
    out[:] = True
    for i in range(u.shape[0]):
        for a in range(u.shape[1]):
            if u[i, a] != u[i, reply[i, a]]:
                out[a] = False


def label_recurrent(reply: Array, scratch: Array, label: Array) -> int:
    """Number the recurrent classes from 1 in `label`, with 0 for transient states, and count them.

    A depth-first search in the manner of Tarjan. Once it finishes a class or meets a finished state, all
    else on its stack can leave and is transient, so the search never backs out of a finished component.
    """
    players, size = reply.shape
    order, low, turn, stack, path = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    label[:] = -1
    order[:size] = -1
    classes = 0
    for start in range(size):
        if label[start] >= 0:
            continue
        height = depth = 0
        b = start
        while label[b] < 0:
            if order[b] < 0:
                order[b] = low[b] = height
                turn[b] = 0
                stack[height] = path[depth] = b
                height += 1
                depth += 1
            a = path[depth - 1]
            low[a] = min(low[a], low[b])
            if turn[a] < players:
                b = reply[turn[a], a]
                turn[a] += 1
                continue
            b = a
            depth -= 1
            if low[a] == order[a]:
                classes += 1
                for k in range(order[a], height):
                    label[stack[k]] = classes
                height = order[a]
        for k in range(height):
            label[stack[k]] = 0
    return classes
