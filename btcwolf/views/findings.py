"""The illusions found in outside forecasts, in plain words."""

from collections.abc import Sequence

from btcwolf.engine.evaluate.diagnoses import Finding, LaggedCopy
from btcwolf.engine.methods import System
from btcwolf.runs import Run
from btcwolf.views import numbers


def describe_findings(run: Run, only: Sequence[System] | None = None) -> list[str]:
    return [
        f"{system.label}: {finding.name}. {_explained(finding, run.settings.target)}"
        for system in only or run.ranking
        for finding in run.findings.get(system, ())
    ]


def _explained(finding: Finding, target: str) -> str:
    if isinstance(finding, LaggedCopy):
        return (
            f"It follows the {target} and knows nothing of its changes. It correlates "
            f"{finding.with_actual:.3f} with the outcome, which is why its chart looks right, but "
            f"{finding.with_last:.3f} with the last {target} that it saw. The moves that it "
            f"predicts correlate {finding.of_moves:.2f} with those that came."
        )
    return (
        f"It errs {numbers.ratio(finding.ratio)} x naive, where the series' own past supports "
        f"{numbers.ratio(finding.supported)} at best. Such skill nearly always comes from seeing "
        "the future, or from dates that are shifted. `btcwolf audit --forecaster` can prove it."
    )
