import io
from dataclasses import astuple

import pytest
from rich.cells import cell_len
from rich.color import Color
from rich.console import Console

from btcwolf.views.skin import ASCII, MODE_COLOURS, PALETTE, UNICODE, Skin


def contrast(*colours):
    """The WCAG 2 contrast ratio."""

    def luminance(colour):
        parts = Color.parse(colour).get_truecolor().normalized
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    dim, bright = sorted(map(luminance, colours))
    return (bright + 0.05) / (dim + 0.05)


@pytest.mark.parametrize("side", [0, 1], ids=["dark", "light"])
def test_colours_are_readable_on_their_background(side):
    inks = [pair for role, pair in PALETTE.items() if role not in ("axis", "paper")]
    for pair in [*inks, *MODE_COLOURS]:
        assert contrast(pair[side], PALETTE["paper"][side]) >= 4.5, pair


def test_glyphs_take_one_cell_and_ascii_ones_seven_bits():
    assert "".join(astuple(ASCII)).isascii()
    assert {cell_len(glyph) for glyph in "".join(astuple(UNICODE))} == {1}


def test_the_look_follows_the_console():
    def console(encoding, **environ):
        file = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
        return Console(file=file, force_terminal=True, _environ=environ)

    assert Skin.of(console("utf-8", COLORTERM="truecolor")) == Skin()
    assert Skin.of(console("utf-8", TERM="xterm-256color")) == Skin(fine=False)
    assert Skin.of(console("ascii", NO_COLOR="1")) == Skin(ascii=True, colour=False)


def test_among_256_colours_faint_shades_are_grey():
    for skin in (Skin(fine=False), Skin(dark=False, fine=False)):
        for style in (skin.tint("forecast", 0.2), skin.ground(0.5)):
            assert len(set(style.bgcolor.triplet)) == 1
