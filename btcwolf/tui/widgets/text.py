"""Small pieces of styled text. An action in a style's `@click` makes it a button."""

from collections.abc import Iterable
from functools import lru_cache

from rich.align import Align
from rich.console import Group, RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text
from textual.content import Content

from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import plain


@lru_cache(maxsize=512)
def clickable(action: str) -> Style:
    return Style(meta={"@click": action})


def solid(skin: Skin, role: Role) -> Style:
    """Paper-coloured text on a block of colour, or reversed where there is no colour."""
    if not skin.colour:
        return Style(reverse=True, bold=True)
    return Style(color=skin.hex("paper"), bgcolor=skin.hex(role), bold=True)


def button(label: str, key: str, skin: Skin, role: Role = "price") -> Text:
    """Clicking it presses `key`."""
    return Text.assemble((f" {key}  {label} ", solid(skin, role) + pressing(key)))


def pressing(key: str) -> Style:
    return clickable(f"app.press_key({key!r})")


def border_keys(*hints: tuple[str, str]) -> Content:
    """Keys and what they do, to click on in a panel's border."""
    marked = (
        f"[@click=app.press_key('{key}')][b $primary]{key}[/] {label}[/]" for key, label in hints
    )
    return Content.from_markup("  ".join(marked))


def meter(share: float, width: int, skin: Skin, role: Role = "forecast") -> Text:
    filled = round(min(max(share, 0), 1) * width)
    rest = "━" if skin.colour and not skin.ascii else "─"
    return Text.assemble(
        ("━" * filled, skin.style(role)), (rest * (width - filled), skin.faded("axis", 0.6))
    )


def notice(skin: Skin, heading: str, *lines: str | Text, role: Role = "ink") -> RenderableType:
    """What stands in the middle of a panel that has nothing to draw yet."""
    parts: list[RenderableType] = [_centred(plain(heading, skin, role, bold=True))]
    for line in lines:
        words = _centred(plain(line, skin, "muted")) if isinstance(line, str) else None
        parts += ["", words or Align.center(line)]
    return Align.center(Group(*parts), vertical="middle", width=64)


def _centred(text: Text) -> Text:
    text.justify = "center"
    return text


def pairs(
    rows: Iterable[tuple[str, str]], skin: Skin, role: Role = "muted", apart: bool = False
) -> Table:
    """Names on the left, and beside each its text, wrapped."""
    grid = Table.grid(padding=(0, 2, int(apart), 0), collapse_padding=False)
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for name, text in rows:
        grid.add_row(plain(name, skin, role), plain(text, skin))
    return grid
