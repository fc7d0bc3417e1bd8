"""The decompositions and models on offer, and their pairings. Code is loaded on first use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from btcwolf.engine.search.spaces import ChoiceAxis, RangeAxis, Space
from btcwolf.engine.settings import SAME_DAY
from btcwolf.errors import InputError


@dataclass(frozen=True)
class Method:
    """A decomposition or a model, built in or a user's.

    `load` gives what has its `split` or `prepare`; a saved run's plug-in has none. A plug-in's
    `fingerprint` changes with its code and space. A model is validated on `folds` stretches.
    """

    name: str
    label: str = field(compare=False)
    load: Callable[[], Any] | None = field(default=None, compare=False)
    space: Space = field(default=(), compare=False)
    same_day_space: Space = field(default=(), compare=False)
    folds: int = field(default=1, compare=False)
    in_paper: bool = field(default=False, compare=False)
    fingerprint: str = ""

    @property
    def key(self) -> str:
        """What its results are saved under."""
        return (
            "\t".join((self.name, self.label, self.fingerprint)) if self.fingerprint else self.name
        )

    @classmethod
    def of_key(cls, key: str) -> "Method":
        name, label, fingerprint = key.rsplit("\t", 2) if "\t" in key else (key, key, "")
        return cls(name, label, fingerprint=fingerprint)

    def code(self) -> Any:
        if self.load:
            return self.load()
        if self.fingerprint:
            raise InputError(f"A saved run never imports {self.name}: run its command again.")
        raise InputError(f"This version of btcwolf has no method {self.name!r}.")

    def space_under(self, protocol: str) -> Space:
        return self.same_day_space if protocol == SAME_DAY and self.same_day_space else self.space


def _own(package: str, name: str, label: str, *spaces: Any, **more: Any) -> Method:
    module = partial(import_module, f"btcwolf.engine.{package}.{name}")
    return Method(name, label, module, *spaces, **more)


def _by_name(*methods: Method) -> dict[str, Method]:
    return {method.name: method for method in methods}


_decomposition, _model = partial(_own, "decompose"), partial(_own, "models")

OUTSIDE = Method("", "")  # in place of a decomposition, for forecasts that were made elsewhere
CONTROL = Method("none", "none")  # plain lagged steps in place of a decomposition
DECOMPOSITIONS = _by_name(
    _decomposition("modwt", "MODWT", in_paper=True),
    _decomposition("ewt", "EWT", in_paper=True),
    _decomposition("emd", "EMD", in_paper=True),
    _decomposition("vmd", "VMD", in_paper=True),
    _decomposition("ceemdan", "CEEMDAN"),
    _decomposition("ssa", "SSA"),
)

_RGP = RangeAxis("length", 1, 100), RangeAxis("noise", 1e-3, 1e3)
_SVR = RangeAxis("gamma", 1e-3, 1), RangeAxis("C", 0.01, 10), RangeAxis("epsilon", 0.01, 1)
_KNN = (
    RangeAxis("k", 1, 500, whole=True),
    ChoiceAxis("metric", ("euclidean", "manhattan", "chebyshev")),
)
_RT = (
    RangeAxis("splits", 1, 200, True),
    RangeAxis("leaf", 1, 200, True),
    RangeAxis("shrink", 0.1, 1e4),
)
_FFNN = (
    RangeAxis("neurons", 4, 64, whole=True),
    ChoiceAxis("activation", ("sigmoid", "tanh", "relu", "softplus")),
    ChoiceAxis("layers", (1, 2, 3)),
)
# Adding up a day's own modes is a noise-free linear task, which kernels meet at the other extreme.
# Less noise than this would be lost in the rounding of a large kernel matrix.
_RGP_SUM = RangeAxis("length", 1, 1e4), RangeAxis("noise", 1e-11, 1e-3)
_SVR_SUM = RangeAxis("gamma", 1e-4, 1), RangeAxis("C", 1, 1e3), RangeAxis("epsilon", 1e-4, 0.1)
# One stretch of bars flatters some lucky tree or neighbourhood, and more cost these models little.
MOST_FOLDS = 3
MODELS = _by_name(
    _model("rgp", "RGP", _RGP, _RGP_SUM, in_paper=True),
    _model("svr", "SVR", _SVR, _SVR_SUM, in_paper=True),
    _model("knn", "kNN", _KNN, folds=MOST_FOLDS, in_paper=True),
    _model("rt", "RT", _RT, folds=MOST_FOLDS, in_paper=True),
    _model("ffnn", "FFNN", _FFNN, in_paper=True),
    _model("linear", "Linear", (RangeAxis("alpha", 1e-6, 1e7),)),
)
CHOICES = {"decomp": DECOMPOSITIONS | _by_name(CONTROL), "model": MODELS}


class System(NamedTuple):
    decomp: Method
    model: Method

    @classmethod
    def of_keys(cls, decomp: str, model: str) -> "System":
        pairs = zip(CHOICES.values(), (decomp, model), strict=True)
        return cls(*(known.get(key) or Method.of_key(key) for known, key in pairs))

    @property
    def keys(self) -> tuple[str, str]:
        return self.decomp.key, self.model.key

    @property
    def names(self) -> tuple[str, str]:
        return self.decomp.name, self.model.name

    @property
    def label(self) -> str:
        return " + ".join(method.label for method in self if method != OUTSIDE)
