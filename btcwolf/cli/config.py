"""Options that were not typed: from the environment, or else from the settings file."""

import os

from btcwolf.engine.settings import OPTIONS
from btcwolf.errors import InputError

# Sources are left out: which prices are read, and whether the network is used, is always typed.
SETTABLE = (
    *("decomp", "model", *(name for name, each in OPTIONS.items() if each.takes != "DATE")),
    *("jobs", "format", "fee", "seeds", "scheduler", "theme", "ascii"),
)


def preset_options() -> dict[str, str]:
    """Values as text, so that each is parsed and checked exactly as its flag would be."""
    variables = {name: os.environ.get(f"BTCWOLF_{name.upper()}") for name in SETTABLE}
    return _from_file() | {name: value for name, value in variables.items() if value}


def _from_file() -> dict[str, str]:
    import tomllib

    from btcwolf.paths import config_path

    path = config_path()
    try:
        found = tomllib.loads(path.read_text("utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise InputError(f"The settings file {path} cannot be read: {error}") from error
    values = {}
    for key, value in found.items():
        if (name := key.replace("-", "_")) not in SETTABLE:
            known = ", ".join(SETTABLE).replace("_", "-")
            raise InputError(f"{path} sets {key!r}, which is not one of {known}.")
        values[name] = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return values
