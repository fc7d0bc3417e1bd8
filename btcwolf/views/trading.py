"""Did it make money? Each forecaster's trading, beside buy and hold."""

import math
from dataclasses import replace

from btcwolf.engine.evaluate.scores import SIGNIFICANCE
from btcwolf.runs import Run
from btcwolf.views import scores
from btcwolf.views.results import bars, titled
from btcwolf.views.table import Column, Row, Table


def trading_tables(run: Run) -> list[Table]:
    """One, or none where nothing can be traded."""
    if not scores.is_tradable(run):
        return []
    lines = [*scores.holding_lines(run), *scores.lines(run)[1:]]  # naive never trades
    title = titled("Trading", run)
    notes = [_meanings(run), *[_answer(run)] * bool(run.results)]
    return [replace(trading_table(run, lines), title=title, notes=notes)]


def trading_table(run: Run, lines: list[scores.Line]) -> Table:
    figures = scores.trading_figures(run)
    columns = [Column("System", left=True), *(Column(f.header) for f in figures)]
    rows = [Row([line.label, *map(line.cell, figures)], line.role) for line in lines]
    return Table("", columns, rows)


def _meanings(run: Run) -> str:
    return (
        f"Long for {bars(run.series, run.settings.horizon)} when a rise is forecast, otherwise "
        f"flat, after a fee of {run.fee:g}% a trade. Even fee: the fee that leaves no return. "
        "Luck p: of the timing before fees, corrected for the systems tried."
    )


def _answer(run: Run) -> str:
    found = run.board.scores.values()
    if all(math.isnan(each.strategy_return) for each in found):
        return "No system forecasts a real move, so none trades."
    gained = sum(each.strategy_return > 0 for each in found)
    ahead = sum(each.strategy_return > run.board.buy_and_hold for each in found)
    timed = sum(each.luck_p < SIGNIFICANCE for each in found)
    claims = {
        "made money": gained,
        "beat buy and hold": ahead,
        "timed the market better than luck explains": timed,
    }
    if len(found) == 1:
        answers = (f"{claim}: {'yes' if count else 'no'}." for claim, count in claims.items())
    else:
        answers = (f"{claim}: {count} of {len(found)}." for claim, count in claims.items())
    caveat = " Nobody can trade on look-ahead." * run.settings.look_ahead
    return " ".join(map(str.capitalize, answers)) + caveat
