"""Everything in a JSON document that is shaped like a table, however deep and however turned."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeAlias

from btcwolf.prices.files.dates import Kind, kind_of
from btcwolf.prices.files.words import Role, role_of

Node: TypeAlias = Any  # an object, a list or a single value
Object: TypeAlias = dict[str, Node]
Path: TypeAlias = tuple[str, ...]

_PROBED, _SHORT = 20, 6
_MOST_COLUMNS, _MOST_FIELDS = 500, 100


@dataclass(frozen=True)
class Part:
    """`size` rows, found under the keys and symbols in `path`."""

    path: Path
    names: tuple[str, ...]
    size: int
    rows: Callable[[], Iterable[Iterable[Node]]]


def parts_of(node: Node, path: Path = (), parent: Object | None = None) -> Iterator[Part]:
    if isinstance(node, list):
        yield from _in_list(node, path, parent or {})
    elif _is_series(node):
        yield _aligned({"value": node}, path)
    elif _is_indexed(node) and (_are_dates(node) or not _holds_tables(node.values())):
        for part in _in_list(list(node.values()), path, {}):
            yield _with_dates(node, part)
    elif isinstance(node, dict):
        yield from _in_object(node, path + _symbol(node))


def _in_list(items: list[Node], path: Path, parent: Object) -> Iterator[Part]:
    probe = [item for item in items[:_PROBED] if item]
    if any(isinstance(item, dict) for item in probe):
        if len(items) > 1 or not _holds_lists(items[0]):  # else it only wraps them
            yield _records(items, path)
    elif any(map(_is_column, probe)):
        yield _arrays(items, path, parent)
    elif probe and all(isinstance(item, str) and "," in item for item in probe):
        yield _arrays([str(line).split(",") for line in items], path, parent)
    if _holds_tables(probe):
        for item in items:
            yield from parts_of(item, path)


def _in_object(node: Object, path: Path) -> Iterator[Part]:
    # Beside an index, rows of two values are not pairs of a date and a value.
    series = {
        k: v for k, v in node.items() if _is_series(v) or (_is_pairs(v) and "index" not in node)
    }
    if series:
        yield _aligned(series, path)
    columns = [(key, value) for key, value in node.items() if _is_column(value)]
    if len(columns) == 1 and _are_dates(dates := columns[0][1]):
        deeper = [(key, value) for key, value in _all_columns(node) if len(value) == len(dates)]
        if len(deeper) > 1:  # the dates stand alone, above their prices
            yield _side_by_side(deeper, path)
            return
    for length in dict.fromkeys(len(value) for _, value in columns):
        yield _side_by_side([(key, value) for key, value in columns if len(value) == length], path)
    envelope = node if len(node) <= _MOST_FIELDS else None  # more keys are assets, not fields
    for key, value in node.items():
        if key not in series:
            yield from parts_of(value, (*path, key), envelope)


def _records(items: list[Node], path: Path) -> Part:
    records = [_flat(item) if isinstance(item, dict) else {} for item in items]
    if any(map(_is_short_list, records[0].values())):
        records = list(map(_spread, records))
    keys = islice(dict.fromkeys(chain.from_iterable(records)), _MOST_COLUMNS)
    names = tuple(key for key in keys if _is_single(records[0].get(key)))
    return Part(path, names, len(records), lambda: (map(r.get, names) for r in records))


def _arrays(items: list[Node], path: Path, parent: Object) -> Part:
    """A list beside the rows may name their columns, and another may be their index."""
    rows = [item if isinstance(item, list) else [] for item in items]
    width = max(map(len, rows[:_PROBED]))
    lists = (v for v in _flat(parent).values() if isinstance(v, list) and v is not items)
    headers = (tuple(map(_name, names)) for names in lists if len(names) == width)
    names = next((h for h in headers if any(map(role_of, h))), ("",) * width)
    if _is_column(parent.get("columns")) and len(parent["columns"]) == width:
        names = tuple(map(_name, parent["columns"]))
    return _with_dates(parent.get("index"), Part(path, names, len(rows), lambda: rows))


def _side_by_side(columns: list[tuple[str, list[Node]]], path: Path) -> Part:
    names, lists = tuple(_title(*column) for column in columns), [values for _, values in columns]
    return Part(path, names, len(lists[0]), lambda: zip(*lists, strict=True))


def _all_columns(node: Object) -> Iterator[tuple[str, list[Node]]]:
    for key, value in node.items():
        if _is_column(value):
            yield key, value
        else:
            for inner in value[:_MOST_COLUMNS] if isinstance(value, list) else [value]:
                yield from _all_columns(inner) if isinstance(inner, dict) else ()


def _aligned(series: Object, path: Path) -> Part:
    """Series side by side, joined on their keys. A repeated key keeps a row for each repeat."""
    rows: dict[tuple[str, int], dict[str, Node]] = defaultdict(dict)
    for name, values in series.items():
        seen: Counter[str] = Counter()
        for pair in values.items() if isinstance(values, dict) else filter(_is_column, values):
            key = str(pair[0])
            seen[key] += 1
            rows[key, seen[key]][name] = pair[1] if len(pair) == 2 else None
    dated = _are_dates(key for key, _ in rows)
    names = tuple(_title(name, ()) if dated else name for name in series)
    part = Part(path, names, len(rows), lambda: (map(row.get, series) for row in rows.values()))
    return _with_dates([key for key, _ in rows], part)


def _with_dates(index: Node, part: Part) -> Part:
    """The part with its index as a first column, if that holds dates and not row numbers."""
    if not (isinstance(index, list | dict) and len(index) == part.size and _are_dates(index)):
        return part

    def rows() -> Iterator[Iterable[Node]]:
        return ((date, *row) for date, row in zip(index, part.rows(), strict=True))

    return Part(part.path, ("date", *part.names), part.size, rows)


def _flat(record: Object) -> Object:
    """Inner objects laid flat, with each field's own name first: "close USD quote"."""
    if dict not in map(type, record.values()):
        return record
    fields: Object = {}
    for key, value in record.items():
        if isinstance(value, dict):
            outer = key.removesuffix("data").removesuffix("Data")  # which would name a date
            fields |= {f"{name} {outer}".strip(): inner for name, inner in _flat(value).items()}
        else:
            fields[key] = value
    return fields


def _spread(record: Object) -> Object:
    """A short list, such as of one price in three currencies, also as a field for each item."""
    lists = ((key, value) for key, value in record.items() if _is_short_list(value))
    return record | {f"{key} {n}": item for key, items in lists for n, item in enumerate(items, 1)}


def _name(item: Node) -> str:
    if isinstance(item, list):  # the levels of a frame's columns
        return str(tuple(item))
    return str(item.get("name", "") if isinstance(item, dict) else item)


def _title(key: str, values: Iterable[Node]) -> str:
    """An envelope's "data" is not the Portuguese for a date."""
    return "value" if key == "data" and not _are_dates(values) else key


def _symbol(node: Object) -> Path:
    keys = [k for k, v in node.items() if isinstance(v, str) and role_of(k) is Role.SYMBOL]
    return tuple(node[key] for key in sorted(keys, key=lambda k: "name" in k.lower())[:1])


def _are_dates(values: Iterable[Node]) -> bool:
    """Without day numbers, which JSON does not use and prices resemble."""
    kinds = [isinstance(value, str) and kind_of(value) for value in islice(values, _PROBED)]
    return (kinds.count(Kind.WRITTEN) + kinds.count(Kind.EPOCH)) * 2 > len(kinds)


def _is_single(node: Node) -> bool:
    return not isinstance(node, list | dict)


def _is_column(node: Node) -> bool:
    return isinstance(node, list) and bool(node) and _is_single(node[0])


def _is_short_list(node: Node) -> bool:
    return _is_column(node) and len(node) <= _SHORT


def _is_pairs(node: Node) -> bool:
    probe = node[:_PROBED] if isinstance(node, list) else ()
    pairs = [item for item in probe if isinstance(item, list) and len(item) == 2]
    return len(pairs) * 2 > len(probe) and _are_dates(key for key, _ in pairs)


def _is_indexed(node: Node) -> bool:
    """Whether it is an object with dates or row numbers for keys."""
    if not (isinstance(node, dict) and node):
        return False
    return all(map(str.isdigit, islice(node, _PROBED))) or _are_dates(node)


def _is_series(node: Node) -> bool:
    return _is_indexed(node) and all(map(_is_single, islice(node.values(), _PROBED)))


def _holds_tables(items: Iterable[Node]) -> bool:
    """Whether these may be pages or assets, and not single rows."""
    return any(_holds_lists(item) and not _is_column(item) for item in islice(items, _PROBED))


def _holds_lists(node: Node) -> bool:
    if isinstance(node, dict):
        return _is_indexed(node) or any(map(_holds_lists, node.values()))
    return isinstance(node, list) and bool(node)
