"""Everything besides the prices that decides a system's numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from numbers import Integral

from btcwolf.errors import InputError

CAUSAL = "causal"
PROTOCOLS = (CAUSAL, "whole", "same-day")
CHOICES = {"protocol": PROTOCOLS, "search": ("gwo", "random"), "backend": ("fast", "reference")}
LIMITS = {
    "wolves": (3, 200),
    "iterations": (1, 500),
    "seed": (0, 2**32 - 1),
    "modes": (2, 12),
    "window": (32, 4096),
    "train_rows": (100, 5000),
}
DEFAULT_TEST_SIZE = 0.2
DEFAULT_FEE = 0.1  # percent a trade


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`test_size` is a share of the series below 1 and a count of bars from 1 up."""

    protocol: str = CAUSAL
    test_size: float | None = None
    test_start: str | None = None
    wolves: int = 12
    iterations: int = 20
    seed: int = 0
    modes: int = 5
    window: int = 256
    train_rows: int = 1500
    search: str = "gwo"
    backend: str = "fast"

    def __post_init__(self) -> None:
        for field, choices in CHOICES.items():
            if not isinstance(value := getattr(self, field), str) or value not in choices:
                raise InputError(f"{flag(field)} takes {', '.join(choices)}, not {value!r}.", field)
        for field, (low, high) in LIMITS.items():
            value = getattr(self, field)
            if not isinstance(value, Integral) or not low <= int(value) <= high:
                message = f"{flag(field)} takes a whole number from {low} to {high}, not {value!r}."
                raise InputError(message, field)
            object.__setattr__(self, field, int(value))  # NumPy's integers have no JSON form
        self._check_split()

    @classmethod
    def unchecked(cls, saved: Mapping[str, object]) -> "Settings":
        """For showing a saved run, which may name a choice that this version lacks."""
        settings = cls()
        for name in vars(settings).keys() & saved.keys():
            object.__setattr__(settings, name, saved[name])
        return settings

    @property
    def look_ahead(self) -> bool:
        return self.protocol != CAUSAL

    def _check_split(self) -> None:
        size, start = self.test_size, self.test_start
        if size is not None and start is not None:
            raise InputError("Give --test-size or --test-start, not both.", "test_size")
        if size is not None and not (0 < size < 1 or (size >= 1 and size % 1 == 0)):
            message = f"--test-size takes a share such as 0.2 or a number of bars, not {size:g}."
            raise InputError(message, "test_size")
        if start is not None:
            try:
                datetime.fromisoformat(start)
            except ValueError:
                message = f"--test-start takes a date such as 2022-03-27, not {start!r}."
                raise InputError(message, "test_start") from None
