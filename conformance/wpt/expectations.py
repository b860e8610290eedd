"""Reads and writes expected.txt, the list of the subtests that are known to fail."""

import json
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path

FILE = Path(__file__).with_name("expected.txt")
HEADER = """\
# The subtests that are known to fail: a [cause], then each file's path with its subtests' names below it.
# A name in parentheses is about the whole file. Under a cause that starts with "Timing:", a subtest may pass.
"""
UNEXPLAINED = "Unexplained"

Subtest = tuple[str, str]  # a path and a name


def load() -> dict[Subtest, str]:
    """The cause of each expected failure."""
    causes: dict[Subtest, str] = {}
    cause, path = UNEXPLAINED, ""
    for line in FILE.read_text("utf-8").splitlines():
        if line.startswith("["):
            cause = line[1:-1]
        elif line.startswith(" "):
            causes[path, json.loads(line)] = cause
        elif line and not line.startswith("#"):
            path = line
    return causes


def save(causes: Mapping[Subtest, str]) -> None:
    lines = []
    for cause, rows in groupby(sorted((cause, *key) for key, cause in causes.items()), lambda row: row[0]):
        lines.append(f"\n[{cause}]")
        for path, names in groupby(rows, lambda row: row[1]):
            lines += [path, *(f"  {json.dumps(name)}" for _, _, name in names)]
    FILE.write_text(HEADER + "".join(f"{line}\n" for line in lines), "utf-8")


def is_timing(cause: str) -> bool:
    return cause.startswith("Timing:")


def differences(
    causes: Mapping[Subtest, str], failures: Mapping[Subtest, str], paths: Iterable[str]
) -> tuple[list[Subtest], list[Subtest]]:
    """The failures that have no cause, and the listed subtests in `paths` that did not fail."""
    ran = set(paths)
    new = [key for key in failures if causes.get(key, UNEXPLAINED) == UNEXPLAINED]
    fixed = [key for key in causes if key[0] in ran and key not in failures and not is_timing(causes[key])]
    return new, fixed
