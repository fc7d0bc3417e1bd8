"""The paper's study under each protocol. Its own figures suggest `same-day`."""

from dataclasses import replace

from btcwolf.engine.settings import CAUSAL, SAME_DAY, Settings
from btcwolf.jobs.backtest import under_protocols
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.methods import choose_systems
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.runs import Run

START, END = "2018-03-27", "2023-03-27"


def reproduce(source: Source, settings: Settings, execution: Execution) -> dict[str, Run]:
    """All 20 systems by protocol, on the paper's dates unless the source names others."""
    series = load(replace(source, start=source.start or START, end=source.end or END))
    planned = Run.plan(series, choose_systems("all", "all"), settings)
    return under_protocols(planned, (SAME_DAY, CAUSAL, "whole"), execution)
