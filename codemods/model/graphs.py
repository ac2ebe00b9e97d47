"""Walks a graph that may have cycles, without recursion."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)
_Item = TypeVar("_Item")


def reachable(
    starts: Iterable[_Node], successors: Callable[[_Node], Iterable[_Node]]
) -> Iterator[_Node]:
    """`starts` and all that they lead to, nearest first."""
    pending = list(dict.fromkeys(starts))
    seen = set(pending)
    for node in pending:
        yield node
        for successor in successors(node):
            if successor not in seen:
                seen.add(successor)
                pending.append(successor)


def components(
    start: _Node, successors: Callable[[_Node], Iterable[_Node]], done: Container[_Node]
) -> Iterator[list[_Node]]:
    """The strongly connected components from `start` on, each after those that it leads to.

    The caller puts each one's nodes into `done`. A component is the same wherever the walk
    starts, so an answer that is worked out for it as a whole does not depend on earlier questions.
    """
    # Tarjan's algorithm. `lowest` is the earliest place on `stack` that a node leads back to.
    stack, places, lowest = [start], {start: 0}, {start: 0}
    path = [(start, iter(successors(start)))]
    while path:
        node, remaining = path[-1]
        for successor in remaining:
            if successor in done:
                continue
            if successor in places:
                lowest[node] = min(lowest[node], places[successor])
                continue
            places[successor] = lowest[successor] = len(stack)
            stack.append(successor)
            path.append((successor, iter(successors(successor))))
            break
        else:
            path.pop()
            if lowest[node] == places[node]:
                yield stack[places[node] :]
                del stack[places[node] :]
            else:
                caller = path[-1][0]
                lowest[caller] = min(lowest[caller], lowest[node])


def gathered(
    start: _Node,
    successors: Callable[[_Node], Iterable[_Node]],
    own_items: Callable[[_Node], Iterable[_Item]],
    results: dict[_Node, frozenset[_Item]],
) -> frozenset[_Item]:
    """The items of `start` and of all that it leads to. Fills `results` for each of those."""
    if start not in results:
        for nodes in components(start, successors, results):
            further = {results[s] for node in nodes for s in successors(node) if s in results}
            items = frozenset[_Item]().union(*further, *map(own_items, nodes))
            # Many nodes add nothing to what may be thousands of items, and so can share them.
            items = next((other for other in further if len(other) == len(items)), items)
            results |= dict.fromkeys(nodes, items)
    return results[start]


def least_fixed_point(
    start: _Node,
    needs: Callable[[_Node], Iterable[_Node]],
    compute: Callable[[_Node], frozenset[_Item]],
    results: dict[_Node, frozenset[_Item]],
) -> frozenset[_Item]:
    """Fills `results`, from which `compute` takes the sets of the nodes that it `needs`."""
    if start not in results:
        for nodes in components(start, needs, results):
            results |= dict.fromkeys(nodes, frozenset())
            has_grown = True
            while has_grown:
                has_grown = False
                for node in reversed(nodes):
                    result = compute(node)
                    has_grown |= result != results[node]
                    results[node] = result
                # A node that leads only to itself adds nothing the second time.
                has_grown &= len(nodes) > 1
    return results[start]
