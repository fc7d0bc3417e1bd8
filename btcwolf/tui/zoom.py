"""The stretch of a series that is in sight."""

from dataclasses import dataclass

FEWEST_BARS = 16


@dataclass(frozen=True)
class Zoom:
    """`count` of the series' `total` bars, from bar `start` on."""

    total: int
    start: int
    count: int

    @classmethod
    def of(cls, total: int, start: float = 0, count: float | None = None) -> "Zoom":
        """The nearest stretch that the series has. Without a count, all of it."""
        bars = total if count is None else min(max(round(count), FEWEST_BARS), total)
        return cls(total, min(max(round(start), 0), total - bars), bars)

    @property
    def last(self) -> int:
        return self.start + self.count - 1

    @property
    def bars(self) -> slice:
        return slice(self.start, self.last + 1)

    def scaled(self, factor: float, about: int | None = None) -> "Zoom":
        """Bar `about` holds still. Without one, the latest does if it is in sight."""
        if about is None:
            about = self.last if self.last == self.total - 1 else (self.start + self.last) // 2
        count = Zoom.of(self.total, 0, self.count * factor).count
        share = (about - self.start) / max(self.count - 1, 1)
        return Zoom.of(self.total, about - share * (count - 1), count)

    def shifted(self, screens: float) -> "Zoom":
        return Zoom.of(self.total, self.start + screens * self.count, self.count)

    def nearest(self, bar: int) -> int:
        """Of the bars in sight."""
        return min(max(bar, self.start), self.last)

    def showing(self, bar: int) -> "Zoom":
        """Panned no further than it takes to bring a bar into sight."""
        return Zoom.of(self.total, self.start + bar - self.nearest(bar), self.count)
