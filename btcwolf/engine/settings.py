"""Everything besides the prices that decides a system's numbers.

Each option is declared here once. The commands, the settings file, the app and the API follow.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from btcwolf.dates import as_typed, parse_moment
from btcwolf.errors import InputError, named

CAUSAL, SAME_DAY = "causal", "same-day"
PROTOCOLS = CAUSAL, "whole", SAME_DAY
PRICE, VOLATILITY = TARGETS = ("price", "volatility")
DEFAULT_TEST_SIZE = 0.2
SHORTEST_WINDOW, MODE_COUNTS = 32, range(2, 13)
DEFAULT_FEE = 0.1  # percent a trade
SWITCH = {
    **dict.fromkeys(("yes", "y", "true", "t", "on", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "off", "0"), False),
}


@dataclass(frozen=True)
class Option:
    """`takes` is the choices, a range of whole numbers, "SIZE", "DATE" or "FLAG"."""

    label: str
    help: str
    takes: tuple[str, ...] | range | str

    def read(self, name: str, value: object) -> object:
        """Text or a Python value, as the setting."""
        text = str(value).strip()
        if isinstance(self.takes, tuple):
            if text.lower() in self.takes:
                return text.lower()
            wanted = ", ".join(self.takes)
        elif isinstance(self.takes, range):
            if text.isdecimal() and len(text) < 20 and int(text) in self.takes:
                return int(text)
            wanted = f"a whole number from {self.takes[0]} to {self.takes[-1]}"
        elif self.takes == "FLAG":
            if text.lower() in SWITCH:
                return SWITCH[text.lower()]
            wanted = "yes or no"
        elif self.takes == "DATE":
            parse_moment(as_typed(value), name)
            return as_typed(value).strip()
        else:
            size = read_number(name, value)
            if 0 < size < 1 or (size >= 1 and size % 1 == 0):
                return size
            wanted = "a share such as 0.2 or a number of bars"
        raise InputError(f"{named(name)} takes {wanted}, not {text!r}.", name)


def read_number(name: str, value: object) -> float:
    try:
        return float(str(value))
    except ValueError:
        raise InputError(f"{named(name)} takes a number, not {str(value)!r}.", name) from None


def _option(default: object, label: str, help: str, takes: tuple[str, ...] | range | str) -> Any:
    return field(default=default, metadata={"option": Option(label, help, takes)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each value may be given as text too. None stands for its default."""

    target: str = _option(PRICE, "Target", "Forecast the price, or its volatility.", TARGETS)
    horizon: int = _option(1, "Horizon", "Bars ahead, up to a tenth of all.", range(1, 10_001))
    protocol: str = _option(
        CAUSAL, "Protocol", "Only causal is honest: whole and same-day see the future.", PROTOCOLS
    )
    per_mode: bool = _option(False, "Per mode", "One model for each mode, summed.", "FLAG")
    test_size: float | None = _option(
        None, "Test", "The share of bars kept for the test (0.2), or their number.", "SIZE"
    )
    test_start: str | None = _option(
        None, "Test from", "The first test date, in place of a size.", "DATE"
    )
    wolves: int = _option(12, "Wolves", "The size of the pack.", range(3, 201))
    iterations: int = _option(20, "Moves", "How many times the pack moves.", range(1, 501))
    modes: int = _option(5, "Modes", "How many components to find.", MODE_COUNTS)
    window: int = _option(
        256, "Window", "Bars decomposed for each forecast.", range(SHORTEST_WINDOW, 4097)
    )
    train_rows: int = _option(1500, "Rows", "The most rows to learn from.", range(100, 5001))
    seed: int = _option(0, "Seed", "Fixes every random choice.", range(2**32))
    search: str = _option("gwo", "Search", "gwo, or random as a control.", ("gwo", "random"))
    backend: str = _option(
        "fast", "Backend", "fast, or reference for the stock libraries.", ("fast", "reference")
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            value = getattr(self, name)
            setting = getattr(Settings, name) if value is None else option.read(name, value)
            object.__setattr__(self, name, setting)
        if self.test_size is not None and self.test_start is not None:
            message = f"Give {named('test_size')} or {named('test_start')}, not both."
            raise InputError(message, "test_size")
        if self.per_mode and self.horizon >= self.window:
            longer = f"a {named('window')} longer than the {named('horizon')}"
            raise InputError(f"{named('per_mode')} needs {longer}.", "window")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Settings":
        for name in given.keys() - OPTIONS.keys():
            raise InputError(f"There is no option {name!r}, only {', '.join(OPTIONS)}.", name)
        return cls(**given)

    @classmethod
    def unchecked(cls, saved: Mapping[str, object]) -> "Settings":
        """For showing a saved run, which may name a choice that this version lacks."""
        settings = cls()
        for name in OPTIONS.keys() & saved.keys():
            object.__setattr__(settings, name, saved[name])
        return settings

    @property
    def look_ahead(self) -> bool:
        return self.protocol != CAUSAL


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Settings)}
