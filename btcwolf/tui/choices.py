"""What the set-up form holds: each option of `btcwolf run` as text, and the kind of source."""

import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields

from btcwolf.engine.methods import System
from btcwolf.engine.settings import DEFAULT_FEE, DEFAULT_TEST_SIZE, OPTIONS, Settings, read_number
from btcwolf.errors import InputError, named
from btcwolf.jobs.methods import choose_methods, choose_systems
from btcwolf.prices.source import Source
from btcwolf.views.flags import as_flags, written

Choices = Mapping[str, str]

SOURCE_FIELDS = tuple(field.name for field in fields(Source))
SPLIT_FIELDS = ("test_size", "test_start")
KINDS = {
    "sample": ("start", "end"),
    "file": ("data", "column", "symbol", "sheet", "exchange", "start", "end"),
    "ticker": ("ticker", "column", "start", "end"),
}


def as_text(values: Mapping[str, object]) -> dict[str, str]:
    return {name: "" if value is None else written(value) for name, value in values.items()}


def kind_of(given: Choices) -> str:
    return "file" if "data" in given else "ticker" if "ticker" in given else "sample"


RUN_DEFAULTS = as_text(
    {"decomp": "vmd", "model": "rgp", "space": None}
    | asdict(Settings())
    | {"fee": DEFAULT_FEE, "jobs": None}
)
DEFAULTS = {
    **RUN_DEFAULTS,
    **as_text(asdict(Source())),
    **{"my_decomp": "", "my_model": ""},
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
        if not every(choices, name):
            raise InputError("Choose at least one.", name)
        _check_own(choices, name)
    settings = Settings.of({name: choices[name].strip() or None for name in OPTIONS})
    systems = choose_systems(every(choices, "decomp"), every(choices, "model"), choices["space"])
    return Plan(systems, settings, read_number("fee", choices["fee"].strip() or DEFAULT_FEE))


def every(choices: Choices, field: str) -> str:
    """Our decompositions or models that are chosen, and the user's own."""
    return ",".join(filter(None, (choices[field], choices[f"my_{field}"].strip(" ,"))))


def own_apart(given: Choices) -> dict[str, str]:
    """The form has fields of its own for the plug-ins in a command's lists."""
    choices = dict(given)
    for field in {"decomp", "model"} & given.keys():
        parts = given[field].split(",")
        choices[field] = ",".join(part for part in parts if ":" not in part)
        choices[f"my_{field}"] = ",".join(part for part in parts if ":" in part)
    return choices


def _check_own(choices: Choices, field: str) -> None:
    try:
        if own := choices[f"my_{field}"].strip(" ,"):
            choose_methods(own, field)
    except InputError as error:
        raise InputError(error.args[0].replace(named(field), "It"), f"my_{field}") from None


def members(text: str, field: str) -> list[str]:
    """The names in a comma list of decompositions or models, with `all` spelt out."""
    return [method.name for method in choose_methods(text, field)] if text else []


def listed(names: list[str], field: str) -> str:
    return ",".join(names).replace(",".join(members("all", field)), "all")


def command_of(choices: Choices, presets: Choices) -> str:
    """The `btcwolf run` that gives the same numbers, whatever the settings file says."""
    typed = {name: choices[name].strip() for name in (*KINDS[choices["kind"]], *RUN_DEFAULTS)}
    typed |= {field: every(choices, field) for field in ("decomp", "model")}
    blank = RUN_DEFAULTS | {"test_size": "" if typed["test_start"] else str(DEFAULT_TEST_SIZE)}
    implied = {**blank, **presets}
    filled = {name: text or blank.get(name, "") for name, text in typed.items()}
    values = {n: _as_value(n, t) for n, t in filled.items() if t and t != implied.get(n)}
    fresh = ["--fresh"] * (choices["saved"] == "fresh")
    return shlex.join(["btcwolf", "run", *as_flags(values), *fresh])


def _as_value(name: str, text: str) -> object:
    if name in OPTIONS and OPTIONS[name].takes == "FLAG":
        return text == "yes"
    return text.split() if name == "space" else text
