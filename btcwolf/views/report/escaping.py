"""Users' names, as text in LaTeX and as parts of file names."""

import re
import unicodedata
from collections.abc import Callable

from btcwolf.views.table import printable

LONGEST_SLUG = 40

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\`{}"}
    | {'"': r"\texttt{\char34}", "×": r"$\times$", "…": r"\dots{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # the row before would take them
)
# What pdflatex can set without a package, besides ASCII.
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_OTHERS = "ßæÆøØœŒłŁı£×…–—"
_LONG_WORD = re.compile(r"\S{13,}")
_JOINT = re.compile(r"(?<=[/\\_:=-])(?=.)|(?<=[a-z])(?=[A-Z])|(?<=\.)(?=[a-z]{4})")
_PIECE = re.compile(r".{1,10}")


def latex_text(text: str, *, breakable: bool = False) -> str:
    """With `breakable`, a long name may be broken, as TeX would find no hyphens in it."""
    text = _with_breaks(text) if breakable else spelled_out(text)
    unjoined = re.sub(r"([-',])(?=\1)", r"\1{}", text.translate(_LATEX))  # no ligatures
    return unjoined.replace("\0", r"\allowbreak{}")


def unbroken(text: str) -> list[str]:
    """The stretches that breakable text keeps on one line, each with the space after it."""
    return re.split(r"\0|(?<= )", _with_breaks(text))


def spelled_out(text: str, known: Callable[[str], bool] | None = None) -> str:
    """On one line, with code points for the characters that a font lacks: names stay distinct."""
    text, known = printable(text).replace("\n", " "), known or _is_settable
    return "".join(
        c if known(c) else f"(U+{ord(c):04X})" for c in unicodedata.normalize("NFC", text)
    )


def slug(name: str) -> str:
    """Safe in a file name on any system, in a shell and in a LaTeX label."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", plain))[:LONGEST_SLUG].rstrip("-")


def _with_breaks(text: str) -> str:
    return _LONG_WORD.sub(lambda word: "\0".join(_pieces(word[0])), spelled_out(text))


def _pieces(word: str) -> list[str]:
    return [piece for part in _JOINT.split(word) for piece in _PIECE.findall(part)]


def _is_settable(character: str) -> bool:
    if character.isascii() or character in _OTHERS:
        return True
    return character < "\u0180" and bool(
        _ACCENTED.fullmatch(unicodedata.normalize("NFD", character))
    )
