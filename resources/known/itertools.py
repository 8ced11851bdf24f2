from collections.abc import Iterable, Iterator
from typing import Any

from .primitives import refuse


def chain(*sources: Iterable[Any]) -> Iterator[Any]:
    return (item for source in sources for item in source)


setattr(chain, "from_iterable", lambda sources: chain(*sources))  # noqa: B010


def repeat(item: object, times: int | None = None) -> Iterator[Any]:
    if times is None:
        refuse("Cairn cannot follow an iterator without an end.")
    return iter([item] * times)


def product(*sources: Iterable[Any], repeat: int = 1) -> Iterator[Any]:
    rows: list[tuple[Any, ...]] = [()]
    for source in [list(one) for one in sources] * repeat:
        rows = [(*row, item) for row in rows for item in source]
    return iter(rows)


def _chosen(items: list[Any], count: int, skip: int) -> list[tuple[Any, ...]]:
    """`skip` is 1 where an item cannot be taken again."""
    if count == 0:
        return [()]
    return [(item, *rest) for at, item in enumerate(items) for rest in _chosen(items[at + skip :], count - 1, skip)]


def combinations(source: Iterable[Any], r: int) -> Iterator[Any]:
    return iter(_chosen(list(source), r, 1))


def combinations_with_replacement(source: Iterable[Any], r: int) -> Iterator[Any]:
    return iter(_chosen(list(source), r, 0))


def pairwise(source: Iterable[Any]) -> Iterator[Any]:
    items = list(source)
    return zip(items, items[1:], strict=False)


def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    totals = [] if initial is None else [initial]
    for item in iterable:
        totals.append(item if not totals else func(totals[-1], item) if func else totals[-1] + item)
    return iter(totals)
