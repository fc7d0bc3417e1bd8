"""Sending the terminal only the cells that changed.

Textual starts each changed line at its widget's left edge, so a line that moves across a chart
would send the whole chart again. It does start afresh at a cut, so one is made at each change.
"""

from bisect import bisect_right, insort

from textual._compositor import ChopsUpdate


def narrow(update: object) -> None:
    if not isinstance(update, ChopsUpdate):
        return
    chops = update.chops = list(update.chops)
    for y, start, _ in update.spans:
        edges = list(chops[y])
        edge = edges[bisect_right(edges, start) - 1]
        strip = chops[y][edge]
        if strip is not None and edge < start < edge + strip.cell_length:
            halves = {edge: strip.crop(0, start - edge), start: strip.crop(start - edge)}
            chops[y] = dict(sorted({**chops[y], **halves}.items()))
            insort(update.chop_ends[y], start)
