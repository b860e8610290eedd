"""Finding the executable, and the command line that starts it."""

import os
import shutil
from collections.abc import Mapping, Sequence
from importlib.metadata import PackageNotFoundError, files

from ._protocol import UnbrowserError

StrPath = str | os.PathLike[str]
Setting = StrPath | int | Sequence[str] | None

# Other users can read a command line, so these go in the environment.
SECRET_SETTINGS = ("proxy", "brave_api_key")


def find_binary() -> str:
    """The executable's path: `UNBROWSER_BIN`, else the one installed with this package, else on `PATH`."""
    if named := os.environ.get("UNBROWSER_BIN"):
        if not (found := shutil.which(named)):
            raise UnbrowserError(f"UNBROWSER_BIN is {named!r}, which is not an executable file")
        return found
    if found := _installed_binary() or shutil.which("unbrowser"):
        return found
    raise UnbrowserError("the unbrowser executable is not installed; set UNBROWSER_BIN to its path")


def _installed_binary() -> str | None:
    try:
        installed = files("unbrowser-rs") or []
    except PackageNotFoundError:
        return None
    paths = (str(file.locate()) for file in installed if file.name in ("unbrowser", "unbrowser.exe"))
    return next((os.path.normpath(path) for path in paths if os.path.isfile(path)), None)


def command(
    binary: StrPath | None, settings: Mapping[str, Setting], *subcommand: str
) -> tuple[list[str], dict[str, str]]:
    """The arguments and environment, with `timeout_ms=5000` as `--timeout-ms=5000`."""
    arguments = [os.fspath(binary) if binary else find_binary(), *subcommand]
    environment = {name: value for name, value in os.environ.items() if name != "UNBROWSER_MCP"}
    for name, value in settings.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            # A switch has no "off" form, so the variable must not turn it on.
            environment.pop(f"UNBROWSER_{name.upper()}", None)
            arguments += [flag] * value
        elif value and name in SECRET_SETTINGS:
            environment[f"UNBROWSER_{name.upper()}"] = str(value)
        elif isinstance(value, Sequence) and not isinstance(value, str):
            arguments.append(f"{flag}={','.join(value)}")
        elif value is not None:
            arguments.append(f"{flag}={value}")
    return arguments, environment


def check_started(first_log_line: bytes) -> None:
    """The executable begins with a `ready` event, or with the reason why it cannot start."""
    if not first_log_line.startswith(b"{"):
        reason = first_log_line.decode(errors="replace").removeprefix("Error: ").strip()
        raise UnbrowserError(f"unbrowser did not start: {reason or 'it ended without a word'}")
