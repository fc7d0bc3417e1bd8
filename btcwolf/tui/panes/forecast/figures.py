"""Everything that the pane says of one horizon and one trade, worked out away from the keys."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from btcwolf.engine.settings import Settings
from btcwolf.errors import InputError
from btcwolf.jobs.forecast import Forecast
from btcwolf.jobs.risk import Risk
from btcwolf.jobs.trade import Question, Trade
from btcwolf.jobs.watch import Watched
from btcwolf.prices.series import PriceSeries
from btcwolf.tui.assessment import Assessment
from btcwolf.tui.fields import TRADE, told
from btcwolf.views import numbers
from btcwolf.views.forecast import tables, words
from btcwolf.views.results import bars
from btcwolf.views.table import Table


class Asked(NamedTuple):
    assessment: Assessment
    typed: Mapping[str, str]
    refined: Mapping[int, Forecast]  # by horizon


class Answer(NamedTuple):
    brief: str  # beside the field
    sentence: str
    wrong: bool = False


@dataclass(frozen=True, eq=False)
class Figures:
    risk: Risk
    watched: Watched
    made: Forecast | None  # where the systems have refined the centre
    skill: str
    var: Mapping[int, float]
    intervals: Table
    risks: Table
    answers: Mapping[str, Answer]  # by field


def horizon_of(typed: Mapping[str, str]) -> int:
    return Settings.of({"horizon": typed["horizon"].strip() or None}).horizon


def work_out(asked: Asked) -> Figures:
    """A mistake in one field leaves the others answered."""
    assessment, typed, refined = asked
    watched, mistakes = assessment.watched(), {}
    try:
        horizon = horizon_of(typed)
        risk = refined[horizon].first if horizon in refined else assessment.at(horizon)
    except InputError as error:
        risk, mistakes["horizon"] = watched.risk, _mistake(error)
    made = next((each for each in refined.values() if each.first is risk), None)
    trade, refused = _trade(typed, assessment.series)
    risk = replace(risk, trade=trade)
    skill = words.skill(made, risk) if made else ""
    shown = tables.intervals_table(risk), tables.risks_table(risk)
    answers = _answers(risk) | mistakes | refused
    return Figures(risk, watched, made, skill, risk.var, *shown, answers)


def _trade(typed: Mapping[str, str], series: PriceSeries) -> tuple[Trade, dict[str, Answer]]:
    given = {name: text for name, text in typed.items() if text.strip()}
    mistakes: dict[str, Answer] = {}
    while True:
        try:
            return _question(given).about(series), mistakes
        except InputError as error:
            field = error.field or "risk"
            mistakes.setdefault(field, _mistake(error))
            # A capital that is missing cannot be dropped: the risk that needs it is.
            del given[field if field in given else "risk" if "risk" in given else "capital"]


def _question(given: Mapping[str, str]) -> Question:
    prices = [given["price"]] if "price" in given else []
    risk = given.get("risk", TRADE["risk"].blank if "capital" in given else None)
    return Question(prices, given.get("stop"), given.get("take_profit"), given.get("capital"), risk)


def _mistake(error: InputError) -> Answer:
    return Answer("see below", told(error), wrong=True)


def _answers(risk: Risk) -> dict[str, Answer]:
    overlap = words.overlap(risk) if risk.horizon > 1 else ""
    found = {"horizon": Answer(bars(risk.series, risk.horizon).partition(" ")[2], overlap)}
    for name, chances in risk.exits.items():
        found[name] = Answer(f"touch {_brief(chances.touch)}", words.touch(risk, chances))
    if held := risk.position:
        sentence, side = words.position(risk, held), "short" if risk.trade.short else "long"
        size = "no position" if math.isnan(held.value) else f"{side} {numbers.money(held.value)}"
        found["capital"] = Answer(size, sentence)
        found["risk"] = Answer(f"lose {numbers.money(held.loss)}", sentence)
    for price in risk.trade.prices:
        above = _brief(risk.chance_above(price))
        found["price"] = Answer(f"above {above}", words.chances(risk, price))
    return found


def _brief(chance: float) -> str:
    return words.chance(chance).replace("under ", "<").replace("over ", ">")
