"""Where btcwolf keeps its files, and how it writes them."""

import os
import secrets
from pathlib import Path

from platformdirs import PlatformDirs

_PLATFORM = PlatformDirs("btcwolf", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("BTCWOLF_HOME")
    return Path(home).expanduser() if home else None


def data_dir() -> Path:
    return _home() or _PLATFORM.user_data_path


def config_path() -> Path:
    return (_home() or _PLATFORM.user_config_path) / "config.toml"


def cache_dir() -> Path:
    home = _home()
    return home / "cache" if home else _PLATFORM.user_cache_path


def write_atomically(path: Path, content: str | bytes) -> None:
    """Readers see the old file or the new one, never a part of either."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or a device must be written to, not replaced
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
