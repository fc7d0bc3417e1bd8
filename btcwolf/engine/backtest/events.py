"""What a running study reports."""

from dataclasses import dataclass
from typing import Literal

from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.methods import System
from btcwolf.engine.search.gwo import Snapshot

Stage = Literal["decomposing", "hunting", "testing"]


@dataclass(frozen=True)
class Started:
    """Comes before a run's other events."""


@dataclass(frozen=True)
class Compiling:
    """Kernels are being compiled, which happens once after installing."""


@dataclass(frozen=True)
class Progressed:
    """`done` is the share of the whole system's work, from 0 to 1."""

    system: System
    stage: Stage
    done: float


@dataclass(frozen=True)
class PackMoved:
    system: System
    snapshot: Snapshot


@dataclass(frozen=True)
class Finished:
    result: SystemResult
    reused: bool = False


@dataclass(frozen=True)
class Failed:
    system: System
    message: str
    traceback: str = ""  # of a fault in the code; bad input has none


Event = Started | Compiling | Progressed | PackMoved | Finished | Failed
