"""What a run has shown, in a sentence or two."""

from btcwolf.engine.evaluate.scoreboard import NAIVE
from btcwolf.engine.evaluate.scores import SIGNIFICANCE
from btcwolf.engine.methods import System
from btcwolf.runs import MODEL, Run
from btcwolf.views import numbers
from btcwolf.views.scores import LABELS, benchmark, is_too_good, is_volatility

_IN_WORDS = {
    NAIVE: NAIVE,
    "drift": "drift",
    "ar": "an autoregression",
    "seasonal": "seasonal naive",
}


def verdict(run: Run) -> str:
    if not run.results:
        return "No system has finished."
    best = run.ranking[0]
    name, ratio, yardstick = best.label, numbers.ratio(run.ratio(best)), benchmark(run)
    if run.settings.look_ahead and not run.ratio(best) < 1:
        return f"Even with sight of the future, {name} errs {ratio} x as much as {yardstick}."
    if run.settings.look_ahead:
        cause = "only by seeing the future: nobody can trade on it"
        return f"{name} reaches {ratio} x {yardstick} {cause}."
    if is_too_good(run, best):
        return f"{name} reaches {ratio} x {yardstick}, which is too good to be true."
    if is_volatility(run):
        model = numbers.ratio(run.extra_scores[MODEL].qlike_ratio)
        return (
            f"{name} has {ratio} x the QLIKE of log-HAR, and the volatility model alone {model}. "
            f"It {_against_strongest(run, best)}."
        )
    strongest = run.board.strongest
    if strongest != NAIVE and run.extra_scores[strongest].beats_naive:
        opening = _wins(run) if run.winners else f"{name} errs {ratio} x as much as naive."
        return f"{opening} It {_against_strongest(run, [*run.winners, best][0])}."
    return f"{_wins(run) if run.winners else _no_win(run, best)} {_weak_baselines(run)}".strip()


def _noun(run: Run) -> str:
    return "forecaster" if run.outside else "system"


def _wins(run: Run) -> str:
    top, count = run.winners[0], len(run.systems)
    several = f"{len(run.winners)} of {count} {_noun(run)}s beat"
    who = f"This {_noun(run)} beats" if count == 1 else several
    margin = f"{top.label} errs {numbers.percent(1 - run.ratio(top), 1)} less"
    return f"{who} the naive forecast by more than luck explains: {margin}."


def _no_win(run: Run, best: System) -> str:
    scores, error = run.board.scores[best], f"at {numbers.ratio(run.ratio(best))} x its error"
    if len(run.systems) > 1:
        nobody = f"No {_noun(run)} beats the naive forecast by more than luck explains"
        return f"{nobody}; the best is {best.label}, {error}."
    worse = scores.rmse_ratio > 1 and scores.dm_p < SIGNIFICANCE
    how = "is worse than" if worse else "ties with"
    return f"{best.label} {how} the naive forecast (no change), {error}."


def _weak_baselines(run: Run) -> str:
    if run.board.strongest == NAIVE:
        return "Naive is the strongest baseline." * bool(run.board.baselines)
    return f"The strongest baseline is {_strongest(run)}."


def _against_strongest(run: Run, system: System) -> str:
    board, scores = run.board, run.board.scores[system]
    test = board.compare(board.systems[system], board.references[board.strongest])
    lost = test.statistic > 0 and scores.baseline_p < SIGNIFICANCE
    how = "beats" if scores.beats_baseline else "loses to" if lost else "only matches"
    return f"{how} the strongest baseline, {_strongest(run)}"


def _strongest(run: Run) -> str:
    name = run.board.strongest
    ratio = numbers.ratio(run.board.ratio(run.board.references[name]))
    return f"{_IN_WORDS.get(name) or LABELS.get(name, name)} ({ratio})"
