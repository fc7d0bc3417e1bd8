"""What a user's code rests on, found by reading it and never by running it."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path


def spec_of(package: str, folder: Path) -> ModuleSpec | None:
    """A file in `folder` comes first, as for a script there."""
    local = PathFinder.find_spec(package, [str(folder)])
    with suppress(ValueError):  # a module that is loaded but came from nowhere
        return local if local and local.origin else find_spec(package) or local
    return None


def is_own(file: Path) -> bool:
    return {"site-packages", "dist-packages"}.isdisjoint(file.parts)


def marks(start: Path | str, folder: Path) -> dict[Path, bytes]:
    """From a file or a module's name on: the text of the user's files, and when each library
    that they import was installed.
    """
    found: dict[Path, bytes] = {}
    waiting = [start] if isinstance(start, Path) else [*_files_of(start, folder)]
    while waiting:
        if (file := waiting.pop()) in found:
            continue
        if is_own(file) or file == start:
            found[file] = file.read_bytes()
            waiting += [f for name in _imports(found[file]) for f in _files_of(name, folder)]
        else:
            found[file] = str(file.stat().st_mtime_ns).encode()
    return found


def _files_of(module: str, folder: Path) -> Iterator[Path]:
    package, *inside = module.split(".")
    spec = None if package in (*sys.stdlib_module_names, "btcwolf") else spec_of(package, folder)
    if spec and spec.has_location and spec.origin:
        yield Path(spec.origin)
    for place in map(Path, (spec and spec.submodule_search_locations) or ()):
        named = [place.joinpath(*inside).with_suffix(".py")] * bool(inside)
        yield from filter(Path.is_file, place.rglob("*.py") if is_own(place) else named)


def _imports(source: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # loading it will say what is wrong
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module
