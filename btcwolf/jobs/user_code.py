"""Finding and loading what a user names as FILE.py:NAME or package.module:NAME."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module, invalidate_caches
from pathlib import Path
from threading import Lock
from types import ModuleType
from typing import Any

from btcwolf.errors import InputError, named, users_code
from btcwolf.jobs import imports

_loading = Lock()


@dataclass(frozen=True)
class UserCode:
    """Finding it runs nothing. `own` are the user's files: this one and those that it imports."""

    place: str
    name: str
    file: Path | None
    own: frozenset[Path]
    fingerprint: str

    @classmethod
    def find(cls, text: str, option: str) -> "UserCode":
        place, _, name = text.strip().rpartition(":")
        if not place or not name.isidentifier():
            forms = "FILE.py:NAME or package.module:NAME"
            raise InputError(f"{named(option)} takes {forms}, not {text!r}.", option)
        file = Path(place).expanduser().resolve() if _is_file(place) else None
        if file and not file.is_file():
            raise InputError(f"There is no file {place}.", option)
        if file and file.suffix != ".py":
            raise InputError(f"{place} is not a Python file: its name must end in .py.", option)
        folder, package = file.parent if file else Path.cwd(), place.partition(".")[0]
        if not file and not imports.spec_of(package, folder):
            raise InputError(f"There is no module {package}: is it installed?", option)
        marks = imports.marks(file or place, folder)
        digest = hashlib.sha256(b"\0".join(sorted(marks.values()))).hexdigest()[:16]
        return cls(place, name, file, frozenset(filter(imports.is_own, marks)), digest)

    def __call__(self) -> Any:
        """What is named. Its module runs once for each state of its files."""
        with _loading:
            module = _module(self.place, self.file, self.own, self.fingerprint)
        found = getattr(module, self.name, None)
        if not (callable(found) or hasattr(found, "fit")):
            raise InputError(f"{self.place} has no function named {self.name}.")
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's workers lack the user's files, so those travel whole, to be opened on use."""
        import cloudpickle

        found = self()
        for name in _names_of(self.own):
            cloudpickle.register_pickle_by_value(sys.modules[name])
        return partial, (pickle.loads, cloudpickle.dumps(found))


def import_function(target: str, option: str) -> Callable[..., Any]:
    function: Callable[..., Any] = UserCode.find(target, option)()
    return function


def _is_file(place: str) -> bool:
    return place.endswith(".py") or not all(part.isidentifier() for part in place.split("."))


@cache
def _module(place: str, file: Path | None, own: frozenset[Path], fingerprint: str) -> ModuleType:
    """Its folder is importable, as a script's is."""
    for name in _names_of(own):  # they may have been edited since
        del sys.modules[name]
    sys.path.insert(0, str(file.parent if file else Path.cwd()))
    invalidate_caches()
    # Bytecode is dated to the second, so it could outlive a quick edit.
    cached, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with users_code(f"Loading {place}", InputError):
            if file is None:
                return import_module(place)
            module = sys.modules[f"plugin_{fingerprint}"] = ModuleType(f"plugin_{fingerprint}")
            module.__file__ = str(file)
            exec(compile(file.read_bytes(), file, "exec"), vars(module))
            return module
    finally:
        sys.dont_write_bytecode = cached


def _names_of(files: frozenset[Path]) -> list[str]:
    paths = set(map(str, files))
    return [
        n for n, m in [*sys.modules.items()] if getattr(m, "__dict__", {}).get("__file__") in paths
    ]
