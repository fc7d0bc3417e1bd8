"""The stretch of a series that is in sight."""

from dataclasses import dataclass

FEWEST_BARS = 16


@dataclass(frozen=True)
class Zoom:
    """Both figures are shares of the whole series."""

    start: float = 0.0
    width: float = 1.0

    def scaled(self, factor: float, bars: int, about: float | None = None) -> "Zoom":
        """`about` is the place on screen that holds still: the latest bar if it is in sight."""
        if about is None:
            about = 1.0 if self.start + self.width > 0.999 else 0.5
        width = min(max(self.width * factor, FEWEST_BARS / bars), 1.0)
        return Zoom(self.start + about * (self.width - width), width).shifted(0)

    def shifted(self, screens: float) -> "Zoom":
        return Zoom(min(max(self.start + screens * self.width, 0.0), 1 - self.width), self.width)

    def span(self, bars: int, first: int) -> slice:
        """The same dates in rows that only begin at bar `first`."""
        start = max(round(self.start * bars) - first, 0)
        return slice(start, max(round((self.start + self.width) * bars) - first, FEWEST_BARS))
