"""Loading code that a user wrote."""

import sys
from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from btcwolf.errors import InputError, named


def import_function(target: str, option: str) -> Callable[..., Any]:
    """Run FILE as a module, with its folder importable as a script's is, and fetch NAME."""
    file, _, name = target.rpartition(":")
    if not file or not name.isidentifier():
        message = f"{named(option)} takes FILE:NAME, such as my.py:build, not {target!r}."
        raise InputError(message, option)
    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"There is no file {file}.")
    spec = spec_from_file_location("audited_features", path)
    if spec is None or spec.loader is None:
        raise InputError(f"{file} is not a Python file: its name must end in .py.")
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"{file} failed to load. {type(error).__name__}: {error}") from error
    build: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(build):
        raise InputError(f"{file} has no function named {name}.")
    return build
