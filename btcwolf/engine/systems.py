"""The systems on offer. Each key names a module of `decompose` or `models`, loaded on first use."""

from collections.abc import Iterable
from typing import NamedTuple

from btcwolf.errors import InputError

DECOMPOSITIONS = {"modwt": "MODWT", "ewt": "EWT", "emd": "EMD", "vmd": "VMD"}
MODELS = {"rgp": "RGP", "svr": "SVR", "knn": "kNN", "rt": "RT", "ffnn": "FFNN"}
CONTROL = "none"  # plain lagged steps in place of a decomposition


class System(NamedTuple):
    decomp: str
    model: str

    @property
    def label(self) -> str:
        return (
            f"{DECOMPOSITIONS.get(self.decomp, self.decomp)} + {MODELS.get(self.model, self.model)}"
        )


def choose_systems(decomp: str = "vmd", model: str = "rgp") -> tuple[System, ...]:
    """Every pairing of two comma lists, in which `all` stands for the paper's choices."""
    decomps = _names(decomp, DECOMPOSITIONS, "decomp", also=(CONTROL,))
    return tuple(System(d, m) for d in decomps for m in _names(model, MODELS, "model"))


def choose_decomposition(name: str) -> str:
    if not isinstance(name, str) or name.strip().lower() not in DECOMPOSITIONS:
        raise InputError(
            f"--decomp takes one of {', '.join(DECOMPOSITIONS)}, not {name!r}.", "decomp"
        )
    return name.strip().lower()


def _names(text: str, known: Iterable[str], field: str, also: tuple[str, ...] = ()) -> list[str]:
    choices = [*known, *also]
    names: list[str] = []
    for name in (part.strip().lower() for part in text.split(",")):
        if name not in (*choices, "all"):
            listed = ", ".join(choices)
            raise InputError(f"--{field} takes {listed} or all, not {name!r}.", field)
        names += known if name == "all" else [name]
    return list(dict.fromkeys(names))
