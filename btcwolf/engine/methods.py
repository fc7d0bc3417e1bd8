"""The decompositions and models on offer, and their pairings. Code is loaded on first use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from btcwolf.engine.search.spaces import ChoiceAxis, LogAxis, Space
from btcwolf.engine.settings import SAME_DAY
from btcwolf.errors import InputError, named


@dataclass(frozen=True)
class Method:
    """A decomposition or a model. One that a saved run names and this version lacks has no code.

    A model is validated on `folds` stretches of bars. `all` stands for those `in_paper`.
    """

    name: str
    label: str = field(compare=False)
    package: str | None = field(default=None, compare=False)
    space: Space = field(default=(), compare=False)
    same_day_space: Space = field(default=(), compare=False)
    folds: int = field(default=1, compare=False)
    in_paper: bool = field(default=False, compare=False)

    def code(self) -> ModuleType:
        if self.package is None:
            raise InputError(f"This version of btcwolf has no method {self.name!r}.")
        return import_module(f"{self.package}.{self.name}")

    def space_under(self, protocol: str) -> Space:
        return self.same_day_space if protocol == SAME_DAY and self.same_day_space else self.space


def _by_name(*methods: Method) -> dict[str, Method]:
    return {method.name: method for method in methods}


_DECOMPOSE, _MODELS = "btcwolf.engine.decompose", "btcwolf.engine.models"

CONTROL = Method("none", "none")  # plain lagged steps in place of a decomposition
DECOMPOSITIONS = _by_name(
    Method("modwt", "MODWT", _DECOMPOSE, in_paper=True),
    Method("ewt", "EWT", _DECOMPOSE, in_paper=True),
    Method("emd", "EMD", _DECOMPOSE, in_paper=True),
    Method("vmd", "VMD", _DECOMPOSE, in_paper=True),
    Method("ceemdan", "CEEMDAN", _DECOMPOSE),
    Method("ssa", "SSA", _DECOMPOSE),
)

_RGP = LogAxis("length", 1, 100), LogAxis("noise", 1e-3, 1e3)
_SVR = LogAxis("gamma", 1e-3, 1), LogAxis("C", 0.01, 10), LogAxis("epsilon", 0.01, 1)
_KNN = (
    LogAxis("k", 1, 500, whole=True),
    ChoiceAxis("metric", ("euclidean", "manhattan", "chebyshev")),
)
_RT = LogAxis("splits", 1, 200, True), LogAxis("leaf", 1, 200, True), LogAxis("shrink", 0.1, 1e4)
_FFNN = (
    LogAxis("neurons", 4, 64, whole=True),
    ChoiceAxis("activation", ("sigmoid", "tanh", "relu", "softplus")),
    ChoiceAxis("layers", (1, 2, 3)),
)
# Adding up a day's own modes is a noise-free linear task, which kernels meet at the other extreme.
# Less noise than this would be lost in the rounding of a large kernel matrix.
_RGP_SUM = LogAxis("length", 1, 1e4), LogAxis("noise", 1e-11, 1e-3)
_SVR_SUM = LogAxis("gamma", 1e-4, 1), LogAxis("C", 1, 1e3), LogAxis("epsilon", 1e-4, 0.1)
# One stretch of bars flatters some lucky tree or neighbourhood, and more cost these models little.
MOST_FOLDS = 3
MODELS = _by_name(
    Method("rgp", "RGP", _MODELS, _RGP, _RGP_SUM, in_paper=True),
    Method("svr", "SVR", _MODELS, _SVR, _SVR_SUM, in_paper=True),
    Method("knn", "kNN", _MODELS, _KNN, folds=MOST_FOLDS, in_paper=True),
    Method("rt", "RT", _MODELS, _RT, folds=MOST_FOLDS, in_paper=True),
    Method("ffnn", "FFNN", _MODELS, _FFNN, in_paper=True),
    Method("linear", "Linear", _MODELS, (LogAxis("alpha", 1e-6, 1e7),)),
)
CHOICES = {"decomp": DECOMPOSITIONS | _by_name(CONTROL), "model": MODELS}


class System(NamedTuple):
    decomp: Method
    model: Method

    @classmethod
    def named(cls, decomp: str, model: str) -> "System":
        pairs = zip(CHOICES.values(), (decomp, model), strict=True)
        return cls(*(known.get(name) or Method(name, name) for known, name in pairs))

    @property
    def names(self) -> tuple[str, str]:
        return self.decomp.name, self.model.name

    @property
    def label(self) -> str:
        return f"{self.decomp.label} + {self.model.label}"


def choose_systems(decomp: str = "vmd", model: str = "rgp") -> tuple[System, ...]:
    """Every pairing of two comma lists."""
    decomps, models = choose_methods(decomp, "decomp"), choose_methods(model, "model")
    return tuple(System(d, m) for d in decomps for m in models)


def choose_methods(text: str, option: str) -> list[Method]:
    known, chosen = CHOICES[option], []
    for name in (part.strip().lower() for part in text.split(",")):
        if name == "all":
            chosen += [method for method in known.values() if method.in_paper]
        else:
            chosen.append(_look_up(name, known, option, " or all"))
    return list(dict.fromkeys(chosen))


def choose_decomposition(name: object) -> Method:
    return _look_up(str(name).strip().lower(), DECOMPOSITIONS, "decomp")


def _look_up(name: str, known: Mapping[str, Method], option: str, also: str = "") -> Method:
    if name not in known:
        raise InputError(f"{named(option)} takes {', '.join(known)}{also}, not {name!r}.", option)
    return known[name]
