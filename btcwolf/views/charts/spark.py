"""A series as one short line of text."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.views.charts.raster import bins
from btcwolf.views.skin import Skin

BLOCKS, ASCII_STEPS = "▁▂▃▄▅▆▇█", "_.-'^"


def sparkline(values: Floats, width: int, skin: Skin) -> str:
    """Evenly spaced values from the first to the last, from their lowest to their highest."""
    steps = ASCII_STEPS if skin.ascii else BLOCKS
    shown = values[np.linspace(0, len(values) - 1, width).round().astype(int)]
    spread = np.ptp(shown)
    heights = (shown - shown.min()) / spread if spread else np.full(width, 0.5)
    return "".join(steps[step] for step in bins(heights, len(steps)))
