"""Parquet and Feather files, as tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from btcwolf.prices.files.cells import Row
from btcwolf.prices.files.refusal import Unreadable, check_rows, check_size
from btcwolf.prices.files.table import Table

_PARQUET, _FEATHER, _ARROW_STREAM = b"PAR1", b"ARROW1", b"\xff\xff\xff\xff"
SIGNATURES = (_PARQUET, _FEATHER, _ARROW_STREAM)
_BATCH, _SLICE = 65_536, 1_000


def columnar_table(data: bytes) -> Table:
    batches, rows, size = [], 0, 0
    with _decoding():
        for batch in _parquet_batches(data) if data.startswith(_PARQUET) else _arrow_batches(data):
            batch.validate(full=True)
            check_rows(rows := rows + batch.num_rows)
            check_size(size := size + sum(map(_unpacked_size, batch.columns)))
            batches.append(batch)
    return Table(lambda: _rows(batches))


@contextmanager
def _decoding() -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise Unreadable(
            "is a Parquet or Feather file that is damaged or cut short. Save or download it again."
        ) from None


def _parquet_batches(data: bytes) -> Iterator[Any]:
    import pyarrow as pa
    from pyarrow import parquet

    about = parquet.read_metadata(pa.BufferReader(data))
    check_rows(about.num_rows)
    check_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
    # A text that many rows repeat stays one text until its full size is known.
    texts = [column.path for column in about.schema if column.physical_type == "BYTE_ARRAY"]
    file = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=texts, pre_buffer=False)
    flat = [field.name for field in file.schema_arrow if not pa.types.is_nested(field.type)]
    check_size(about.num_rows * len(flat) * 4)  # what even the narrowest prices would take
    yield from file.iter_batches(_BATCH, columns=flat, use_threads=False)


def _arrow_batches(data: bytes) -> Iterator[Any]:
    from pyarrow import ipc

    options = ipc.IpcReadOptions(use_threads=False)
    if data.startswith(_ARROW_STREAM):
        yield from ipc.open_stream(data, options=options)
    else:
        file = ipc.open_file(data, options=options)
        yield from map(file.get_batch, range(file.num_record_batches))


def _unpacked_size(column: Any) -> int:
    import pyarrow as pa
    from pyarrow import compute

    if not pa.types.is_dictionary(column.type):
        return int(column.nbytes)
    lengths = compute.binary_length(_as_text(column.dictionary))
    return int(compute.sum(lengths.take(column.indices), min_count=0).as_py())


def _rows(batches: list[Any]) -> Iterator[Row]:
    with _decoding():
        if batches:
            yield list(batches[0].schema.names)
        for batch in batches:
            for start in range(0, batch.num_rows, _SLICE):
                part = batch.slice(start, _SLICE)
                yield from map(list, zip(*map(_texts, part.columns), strict=True))


def _texts(column: Any) -> Row:
    texts: list[str | None] = _as_text(column).to_pylist()
    return [text or "" for text in texts]


def _as_text(column: Any) -> Any:
    """Times keep their own zone. Lists and raw bytes, which hold no price, are left blank."""
    import pyarrow as pa

    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.nulls(len(column), pa.string())
