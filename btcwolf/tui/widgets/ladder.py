"""The usual horizons, a row for each, filled one after another."""

from btcwolf.tui.assessment import Assessment
from btcwolf.tui.latest import Latest
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.sheet import NOTHING, Sheet
from btcwolf.views.forecast.tables import horizons_table
from btcwolf.views.table import Table


class Ladder(Sheet, can_focus=False):
    def __init__(self, session: Session, classes: str | None = None) -> None:
        super().__init__(cursor=False, classes=classes)
        self._rows = Latest(session, _first_rows)

    def follow(self, assessment: Assessment | None) -> None:
        """Out of sight, it works nothing out."""
        asked, table = self._rows.question, self._rows.answer
        known = asked[1] if asked and asked[0] is assessment else 0
        self.show(table if table and known else NOTHING, 0)
        if assessment and self.region:
            self._rows.ask((assessment, min(known + 1, len(assessment.horizons))))


def _first_rows(asked: tuple[Assessment, int]) -> Table:
    assessment, count = asked
    return horizons_table([assessment.at(horizon) for horizon in assessment.horizons[:count]])
