"""Choosing methods: ours by name, and a user's by its place or as a Python object."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

from btcwolf.engine.methods import CHOICES, DECOMPOSITIONS, Method, System
from btcwolf.errors import InputError, named
from btcwolf.jobs import spaces
from btcwolf.jobs.user_code import UserCode


@dataclass
class _Plugin:
    """Gives the user's code in the form that the engine's own methods have."""

    label: str
    load: Callable[[], Any]
    objects: spaces.Objects | None = None  # a decomposition has none

    def __call__(self) -> object:
        return self._adapted

    def __getstate__(self) -> dict[str, object]:
        return vars(replace(self))

    @cached_property
    def _adapted(self) -> object:
        from btcwolf.engine.decompose.plugin import PluginDecomposition
        from btcwolf.engine.models.plugin import PluginModel

        if self.objects is None:
            return PluginDecomposition(self.label, self.load())
        return PluginModel(self.label, self.load(), self.objects)


def choose_systems(
    decomp: object = "vmd", model: object = "rgp", space: spaces.Given = None
) -> tuple[System, ...]:
    """Every pairing. No plug-in is imported yet."""
    decomps = [_ready(each) for each in choose_methods(decomp, "decomp")]
    models, given = choose_methods(model, "model"), spaces.read_space(space)
    plugins = [each.label for each in models if each.fingerprint]
    for name in given:
        if not any(_is_for(label, name) for label in plugins):
            whose = f"plug-in models: {name} belongs to none that {named('model')} names"
            raise InputError(f"{named('space')} is for {whose}.", "space")
    models = [_searching(each, given) if each.fingerprint else each for each in models]
    return tuple(System(d, m) for d in decomps for m in models)


def load_plugins(systems: tuple[System, ...]) -> tuple[System, ...]:
    """So that one which cannot be imported is refused before any work."""
    for method in dict.fromkeys(method for system in systems for method in system):
        if method.fingerprint:
            method.code()
    return systems


def choose_methods(given: object, option: str) -> list[Method]:
    """From a comma list, a Python object, or a list of either."""
    known, chosen = CHOICES[option], []
    for each in _each(given):
        if isinstance(each, str) and each.strip().lower() == "all":
            chosen += [method for method in known.values() if method.in_paper]
        else:
            chosen.append(_method(each, known, option, "all, "))
    if not chosen:
        raise InputError(f"{named(option)} names no method.", option)
    return _told_apart(dict.fromkeys(chosen))


def choose_decomposition(given: object) -> Method:
    return _ready(_method(given, DECOMPOSITIONS, "decomp"))


def _each(given: object) -> Iterator[object]:
    if isinstance(given, str):
        yield from given.split(",")
    elif isinstance(given, Iterable) and not hasattr(given, "fit"):
        for part in given:
            yield from _each(part)
    else:
        yield given


def _method(given: object, known: Mapping[str, Method], option: str, also: str = "") -> Method:
    if callable(given) or (option == "model" and hasattr(given, "fit")):
        name = getattr(given, "__name__", type(given).__name__).strip("<>")
        return Method(name, name, lambda: given, fingerprint=f"{id(given):x}")
    text = str(given).strip()
    if ":" in text:
        code = UserCode.find(text, option)
        label = f"{code.file.stem}.{code.name}" if code.file else code.name
        return Method(text, label, code, fingerprint=code.fingerprint)
    if text.lower() not in known:
        takes = f"{', '.join(known)}, {also}or your own as FILE.py:NAME"
        raise InputError(f"{named(option)} takes {takes}, not {text!r}.", option)
    return known[text.lower()]


def _told_apart(methods: Iterable[Method]) -> list[Method]:
    """Plug-ins of the same name are numbered."""
    found: list[Method] = []
    labels: list[str] = []
    for method in methods:
        labels.append(method.label)
        if method.fingerprint and (count := labels.count(method.label)) > 1:
            label = f"{method.label}{count}"
            name = label if method.name == method.label else method.name
            method = replace(method, name=name, label=label)
        found.append(method)
    return found


def _ready(decomp: Method) -> Method:
    return (
        replace(decomp, load=_Plugin(decomp.label, decomp.code)) if decomp.fingerprint else decomp
    )


def _searching(model: Method, given: Mapping[str, Any]) -> Method:
    own = {name.rpartition(".")[2]: v for name, v in given.items() if _is_for(model.label, name)}
    space, objects = spaces.axes_of(own)
    fingerprint = sha256(f"{model.fingerprint}{space}".encode()).hexdigest()[:16]
    plugin = _Plugin(model.label, model.code, objects)
    return replace(model, load=plugin, space=space, fingerprint=fingerprint)


def _is_for(label: str, axis: str) -> bool:
    """`alpha` is for every plug-in, and `Ridge.alpha` for one."""
    return axis.rpartition(".")[0] in ("", label, label.rpartition(".")[2])
