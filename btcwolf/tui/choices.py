"""What the set-up form holds: each option of `btcwolf run` as text, and the kind of source."""

import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields

from btcwolf.engine.settings import DEFAULT_FEE, DEFAULT_TEST_SIZE, LIMITS, Settings, flag
from btcwolf.engine.systems import DECOMPOSITIONS, MODELS, System, choose_systems
from btcwolf.errors import InputError
from btcwolf.prices.source import Source

Choices = Mapping[str, str]

SOURCE_FIELDS = tuple(field.name for field in fields(Source))
SPLIT_FIELDS = ("test_size", "test_start")
KINDS = {
    "sample": ("start", "end"),
    "file": ("data", "column", "symbol", "sheet", "exchange", "start", "end"),
    "ticker": ("ticker", "column", "start", "end"),
}


def as_text(values: Mapping[str, object]) -> dict[str, str]:
    return {name: "" if value is None else _written(value) for name, value in values.items()}


def _written(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


RUN_DEFAULTS = as_text(
    {"decomp": "vmd", "model": "rgp", **asdict(Settings()), "fee": DEFAULT_FEE, "jobs": None}
)
DEFAULTS = {
    **RUN_DEFAULTS,
    **as_text(asdict(Source())),
    **{"kind": "sample", "decomp": "all", "model": "all", "saved": "reuse", "theme": "dark"},
}


@dataclass(frozen=True)
class Plan:
    systems: tuple[System, ...]
    settings: Settings
    fee: float


def source_of(choices: Choices) -> Source:
    kind = choices["kind"]
    source = Source(**{name: choices[name].strip() or None for name in KINDS[kind]})
    if kind == "file" and source.data is None:
        raise InputError("Type a file's name and press Enter, or browse.", "data")
    if kind == "ticker" and source.ticker is None:
        raise InputError("Type a Yahoo symbol and press Enter.", "ticker")
    return source


def plan_of(choices: Choices) -> Plan:
    """Raises InputError, naming the field at fault."""
    for name in ("decomp", "model"):
        if not choices[name]:
            raise InputError("Choose at least one.", name)
    whole = {name: _whole(choices, name) for name in LIMITS}
    settings = Settings(
        protocol=choices["protocol"],
        test_size=_number(choices, "test_size"),
        test_start=choices["test_start"].strip() or None,
        wolves=whole["wolves"],
        iterations=whole["iterations"],
        seed=whole["seed"],
        modes=whole["modes"],
        window=whole["window"],
        train_rows=whole["train_rows"],
        search=choices["search"],
        backend=choices["backend"],
    )
    fee = _number(choices, "fee")
    systems = choose_systems(choices["decomp"], choices["model"])
    return Plan(systems, settings, DEFAULT_FEE if fee is None else fee)


def members(text: str, field: str) -> list[str]:
    """The names in a comma list of decompositions or models, with `all` spelt out."""
    every = DECOMPOSITIONS if field == "decomp" else MODELS
    parts = filter(None, (part.strip().lower() for part in text.split(",")))
    return [name for part in parts for name in (every if part == "all" else [part])]


def listed(names: list[str], field: str) -> str:
    return ",".join(names).replace(",".join(members("all", field)), "all")


def command_of(choices: Choices, presets: Choices) -> str:
    """The `btcwolf run` that gives the same numbers, whatever the settings file says."""
    typed = {name: choices[name].strip() for name in (*KINDS[choices["kind"]], *RUN_DEFAULTS)}
    blank = RUN_DEFAULTS | {"test_size": "" if typed["test_start"] else str(DEFAULT_TEST_SIZE)}
    implied = {**blank, **presets}
    words = ["btcwolf", "run"]
    for name, text in typed.items():
        value = text or blank.get(name, "")
        if value and value != implied.get(name):
            words += [flag(name), value]
    return shlex.join(words + ["--fresh"] * (choices["saved"] == "fresh"))


def _whole(choices: Choices, name: str) -> int:
    text = choices[name].strip() or RUN_DEFAULTS[name]
    try:
        return int(text)
    except ValueError:
        raise InputError(f"{flag(name)} takes a whole number, not {text!r}.", name) from None


def _number(choices: Choices, name: str) -> float | None:
    text = choices[name].strip()
    try:
        return float(text) if text else None
    except ValueError:
        raise InputError(f"{flag(name)} takes a number, not {text!r}.", name) from None
