"""JSON, or JSON lines, as the one table in it that holds the prices."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from btcwolf.prices.files.cells import Row
from btcwolf.prices.files.json_parts import Node, Part, parts_of
from btcwolf.prices.files.refusal import Unreadable, check_rows
from btcwolf.prices.files.table import Table
from btcwolf.prices.files.words import CLOSES, Role, roles_of
from btcwolf.prices.wording import one_line, quoted

_PADDING = re.compile(r"(?:\s+|//.*|```.*)*+")  # as around JSON that was copied from a page
_OPENING = re.compile(r'\{\s*["}]|\[\s*(?:[\[{"\]]|[-\d.]+\s*,)')


def is_json(start: str) -> bool:
    return _OPENING.match(start, _past_padding(start, 0)) is not None


def json_table(text: str) -> Table:
    alike: dict[tuple[str, ...], list[Part]] = defaultdict(list)
    try:
        for part in parts_of(_document(text)):
            alike[_kind(part)].append(part)
    except RecursionError:
        raise Unreadable("is JSON that is nested too deeply to be a table.") from None
    rivals = sum(all(_promise(parts)) for parts in alike.values()) > 1
    for parts in sorted(alike.values(), key=_promise, reverse=True):
        notes = (f"Read the list {quoted(parts[0].path[-1])}.",) if rivals and parts[0].path else ()
        if (table := _joined(parts, notes)).has_prices():
            check_rows(sum(part.size for part in parts))
            return table
    # A service's error is often saved in place of its prices.
    opening = " ".join(map(one_line, text[:400].split()))[:120]
    raise Unreadable(f"is JSON without a list of dates and prices. It starts: {opening}")


def _document(text: str) -> Node:
    """Numbers stay as they were written. Several documents, as on lines, make a list."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    documents, end = [], 0
    try:
        while (start := _past_padding(text, end)) < len(text):
            document, end = decoder.raw_decode(text, start)
            documents.append(document)
            check_rows(len(documents))
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"is JSON that is damaged or cut short at line {error.lineno:,}, "
            f"column {error.colno:,}. Save or download it again."
        ) from None
    return documents[0] if len(documents) == 1 else documents


def _past_padding(text: str, place: int) -> int:
    padding = _PADDING.match(text, place)
    return padding.end() if padding else place


def _kind(part: Part) -> tuple[str, ...]:
    """What parts of one table share, though one of them may lack a volume."""
    closes = _named(part, *CLOSES)
    return (*_named(part, Role.DATE), *closes) if closes else part.names


def _named(part: Part, *roles: Role) -> list[str]:
    pairs = zip(part.names, roles_of(part.names), strict=True)
    return sorted(name for name, role in pairs if role in roles)


def _promise(parts: list[Part]) -> tuple[bool, bool, int]:
    """Beside the prices may stand dividends, splits and volumes, or a single latest quote."""
    size, unnamed = sum(part.size for part in parts), not any(parts[0].names[1:])
    return size > 1, unnamed or bool(_named(parts[0], *CLOSES)), size


def _joined(parts: list[Part], notes: tuple[str, ...]) -> Table:
    """Parts are pages of one table or, where they lie under different keys, its assets."""
    shared = set(parts[0].path).intersection(*(part.path for part in parts))
    assets = [" ".join(dict.fromkeys(k for k in part.path if k not in shared)) for part in parts]
    names = parts[0].names
    if any(part.names != names for part in parts):
        names = tuple(dict.fromkeys(chain.from_iterable(part.names for part in parts)))

    def rows() -> Iterator[Row]:
        several = any(assets)
        if any(names):
            yield ["symbol"] * several + list(names)
        for part, asset in zip(parts, assets, strict=True):
            for row in _under(names, part):
                yield [asset] * several + [cell if isinstance(cell, str) else "" for cell in row]

    return Table(rows, notes=notes)


def _under(names: tuple[str, ...], part: Part) -> Iterable[Iterable[Node]]:
    if part.names == names:
        return part.rows()
    return (map(dict(zip(part.names, row, strict=False)).get, names) for row in part.rows())
