"""Everything that Results says of a run. Scoring takes too long for the app's thread."""

from dataclasses import dataclass

from btcwolf.engine.evaluate.scores import SIGNIFICANCE, Scores
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import System
from btcwolf.runs import COMBINED, MODEL, Run
from btcwolf.views import scores
from btcwolf.views.findings import describe_findings
from btcwolf.views.results import describe_params
from btcwolf.views.verdict import verdict

# From the best to the worst, which is how the column sorts.
VERDICTS = (
    *("beats all", "beats naive", "best baseline", "ties best", "ties naive", "no skill"),
    *("worse", "lagged copy", "too good", "look-ahead"),
)
REMARKS = {COMBINED: "the systems' mean, shrunk", MODEL: "what the systems correct"}


@dataclass(frozen=True, eq=False)
class Entry:
    """A row: a system, a baseline, the combination or an outside forecast."""

    line: scores.Line
    verdict: str = ""
    remark: str = ""
    forecasts: Forecasts | None = None
    findings: tuple[str, ...] = ()

    @property
    def system(self) -> System | None:
        return self.line.system


@dataclass(frozen=True, eq=False)
class Standings:
    run: Run
    yardsticks: list[Entry]  # naive, and buy and hold
    entries: list[Entry]
    verdict: str

    @classmethod
    def of(cls, run: Run) -> "Standings":
        naive = "the last bar's" if scores.is_volatility(run) else "no change"
        yardsticks = [Entry(scores.naive_line(run), remark=naive)]
        yardsticks += map(Entry, scores.holding_lines(run))
        entries = [_system_entry(run, system) for system in run.ranking] + _extra_entries(run)
        return cls(run, yardsticks, entries, verdict(run))


def _system_entry(run: Run, system: System) -> Entry:
    line, result = scores.system_line(run, system), run.results[system]
    if run.findings.get(system):
        word = "too good" if scores.is_too_good(run, system) else "lagged copy"
    elif run.settings.look_ahead:
        word = "look-ahead"
    else:
        word = _judged(run, line.scores, result.forecasts)
    findings = tuple(describe_findings(run, [system]))
    return Entry(line, word, describe_params(result.params), result.forecasts, findings)


def _extra_entries(run: Run) -> list[Entry]:
    names = {scores.LABELS.get(name, name): name for name in run.extras}
    entries = []
    for line in scores.extra_lines(run):
        name = names[line.label]
        word = _judged(run, line.scores, run.extras[name])
        entries.append(Entry(line, word, REMARKS.get(name, "a baseline"), run.extras[name]))
    return entries


def _judged(run: Run, found: Scores, forecasts: Forecasts) -> str:
    """After the correction for the number of systems tried, as in the run's own verdict."""
    if scores.is_volatility(run):
        return _against_baselines(run, found, forecasts)
    if found.beats_naive:
        return "beats all" if found.beats_baseline and run.board.baselines else "beats naive"
    if not found.holm_p < SIGNIFICANCE:
        return "ties naive"
    return "worse" if found.rmse_ratio > 1 else "no skill"  # but for drift, or for rounding


def _against_baselines(run: Run, found: Scores, forecasts: Forecasts) -> str:
    strongest = run.board.references[run.board.strongest]
    if forecasts is strongest:
        return "best baseline"
    if found.beats_baseline:
        return "beats all"
    behind = found.qlike > run.board.losses(strongest).mean()
    return "worse" if behind and found.baseline_p < SIGNIFICANCE else "ties best"
