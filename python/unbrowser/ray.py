"""Web pages as a Ray Dataset. Needs the extra: `pip install "unbrowser-rs[ray]"`.

>>> read_web(["https://example.com/"], auto_scripts=True).write_parquet("pages")

All URLs of a host go to one task, which runs `unbrowser batch` on them. That is how a limit per host
holds across a cluster without a coordinator.
"""

import functools
import itertools
import json
import os
import subprocess
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

try:
    import pyarrow as pa
    import ray.data
except ImportError as error:
    raise ImportError('unbrowser.ray needs Ray: pip install "unbrowser-rs[ray]"') from error

from ._launch import Setting, StrPath, command, find_binary
from ._protocol import UnbrowserError

__all__ = ["SCHEMA", "read_web"]

_TEXT = pa.string()
SCHEMA = pa.schema(
    [
        ("url", _TEXT),
        ("line", pa.int64()),
        ("format", _TEXT),
        ("error", pa.struct([("kind", _TEXT), ("message", _TEXT)])),
        ("final_url", _TEXT),
        ("status", pa.int32()),
        *((name, _TEXT) for name in ("title", "author", "published", "modified", "language")),
        *((name, _TEXT) for name in ("canonical", "description", "site")),
        ("content", pa.large_string()),
        ("links", pa.list_(pa.struct([("text", _TEXT), ("url", _TEXT)]))),
        ("escalation", pa.struct([("reason", _TEXT), ("hint", _TEXT), ("evidence", _TEXT)])),
        *((name, _TEXT) for name in ("etag", "last_modified", "content_hash")),
        ("fetched_at", pa.timestamp("ms", tz="UTC")),
    ]
)
# A row of this is one task's work.
_PARTITIONS = pa.schema([("urls", pa.large_list(pa.struct([("url", _TEXT), ("line", pa.int64())])))])
_SHARDS = 64
# Small hosts share a task, up to this many URLs.
_MAX_SHARED = 1000
_ROWS_PER_BATCH = 256
# Ray owns the list, the output and the retries.
_FILE_OPTIONS = ("output", "retry_failed", "since", "column")

Entry = tuple[str | None, int | None]


def read_web(
    urls: "Iterable[str] | ray.data.Dataset",
    *,
    url_column: str | None = None,
    binary: StrPath | None = None,
    num_cpus: float = 0.25,
    ray_remote_args: Mapping[str, Any] | None = None,
    **options: Setting,
) -> ray.data.Dataset:
    """A row of `SCHEMA` for each URL, a failed one included. Nothing is fetched until the result is used.

    `urls` is a list, or a Dataset whose URLs are in `url_column`: by default `url`, or its only column.
    `options` are those of `unbrowser batch`, as in `per_host=4` or `format="markdown"`.
    `num_cpus` is what Ray reserves for each task, which mostly waits for its hosts.
    """
    if isinstance(urls, str | bytes | os.PathLike):
        raise TypeError("urls must be a list or a Dataset; for a file, pass ray.data.read_text(path)")
    if refused := [name for name in _FILE_OPTIONS if name in options]:
        raise TypeError(f"read_web does not take {refused[0]}")
    options = {"format": "document", **options}
    _check(binary, options)

    if isinstance(urls, ray.data.Dataset):
        partitions = _partition_dataset(urls, url_column)
    else:
        entries: list[Entry] = [(url, line) for line, url in enumerate(urls, 1)]
        if not entries:
            return ray.data.from_arrow(SCHEMA.empty_table())
        table = _partition(entries, shares=4 * _SHARDS)
        partitions = ray.data.from_arrow([table.take([index]) for index in range(len(table))])

    # Ray repeats a lost task and skips as many blocks as it already has. Rows come in the order that pages
    # finish, so only a task that makes a single block gives each of them once.
    partitions.context.target_max_block_size = None
    fetch = functools.partial(_fetch, binary=binary, options=options)
    remote = {"num_cpus": num_cpus, **(ray_remote_args or {})}
    return partitions.map_batches(fetch, batch_size=None, batch_format="pyarrow", **remote)


def _check(binary: StrPath | None, options: Mapping[str, Setting]) -> None:
    """Finds a wrong option now, if the executable is here too. The login's file need only be on the nodes."""
    try:
        here = os.fspath(binary or find_binary())
    except UnbrowserError:
        return
    if os.path.isfile(here):
        list(_batch([], here, {**options, "state": False}))


def _host(url: str | None) -> str:
    try:
        text = (url or "").lstrip("\ufeff").strip()
        name = urlsplit(text).hostname or urlsplit(f"//{text}").hostname or ""
        return name.encode("idna").decode()
    except ValueError:
        return ""


def _partition(entries: Iterable[Entry], shares: int) -> pa.Table:
    """Whole hosts, in about `shares` rows or more. A large host is alone, so that none waits behind it."""
    hosts: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if not isinstance(entry[0], str | None):
            raise TypeError(f"a URL must be a string, not {entry[0]!r}")
        hosts[_host(entry[0])].append(entry)
    room = min(sum(map(len, hosts.values())) // shares, _MAX_SHARED)
    partitions: list[list[Entry]] = []
    # The longest start first. The order is total, since a repeated task must give the same partitions.
    for _, backlog in sorted(hosts.items(), key=lambda host: (-len(host[1]), host[0])):
        if partitions and len(partitions[-1]) + len(backlog) <= room:
            partitions[-1] += backlog
        else:
            partitions.append(backlog)
    return pa.table([partitions], schema=_PARTITIONS)


def _partition_dataset(urls: ray.data.Dataset, column: str | None) -> ray.data.Dataset:
    def shard(table: pa.Table) -> pa.Table:
        name = column or (table.column_names[0] if table.num_columns == 1 else "url")
        if name not in table.column_names:
            raise ValueError(f"there is no column {name!r} among {table.column_names}; give url_column")
        texts = table[name].cast(_TEXT)
        shards = [zlib.crc32(_host(url).encode()) % _SHARDS for url in texts.to_pylist()]
        return pa.table({"url": texts, "shard": pa.array(shards, pa.int32())})

    def partition(table: pa.Table) -> pa.Table:
        return _partition(((url, None) for url in table["url"].to_pylist()), shares=16)

    shards = urls.map_batches(shard, batch_size=None, batch_format="pyarrow")
    groups = shards.groupby("shard", num_partitions=_SHARDS // 4).map_groups(
        partition, batch_format="pyarrow"
    )
    return groups.repartition(target_num_rows_per_block=1, strict=True)


def _fetch(
    partitions: pa.Table, binary: StrPath | None, options: Mapping[str, Setting]
) -> Iterator[pa.Table]:
    entries = [(entry["url"], entry["line"]) for urls in partitions["urls"].to_pylist() for entry in urls]
    rows = _batch(entries, binary, options)
    while batch := [_flatten(row) for row in itertools.islice(rows, _ROWS_PER_BATCH)]:
        yield pa.Table.from_pylist(batch, schema=SCHEMA)


def _batch(
    entries: list[Entry], binary: StrPath | None, options: Mapping[str, Setting]
) -> Iterator[dict[str, Any]]:
    arguments, environment = command(binary, {**options, "output": False, "since": False}, "batch")
    with tempfile.TemporaryFile() as listed, tempfile.TemporaryFile() as log:
        listed.writelines(_as_line(url) for url, _ in entries)
        listed.seek(0)
        # Should this process be killed, the child ends at its next row, which has no reader.
        with subprocess.Popen(
            [*arguments, "--column=0"], env=environment, stdin=listed, stdout=subprocess.PIPE, stderr=log
        ) as child:
            assert child.stdout
            try:
                for row in map(json.loads, child.stdout):
                    url, line = entries[row["line"] - 1]
                    yield row | {"line": line} | ({"url": url} if row["url"] == "-" else {})
                status = child.wait()
            finally:
                child.kill()
        if status:
            log.seek(0)
            reason = log.read().decode(errors="replace").removeprefix("Error: ").strip()
            raise UnbrowserError(f"unbrowser batch failed: {reason or f'status {status}'}")


def _as_line(url: str | None) -> bytes:
    """What a list would skip or split becomes `-`, which is no URL either, and so gets its row."""
    text = (url or "").lstrip("\ufeff").strip()
    is_plain = (text[:1].isalnum() or text.startswith("[")) and text.isprintable()
    return (text if is_plain else "-").encode() + b"\n"


def _flatten(row: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(row.get("content"), str | None):
        row["content"] = json.dumps(row["content"], ensure_ascii=False)
    if escalation := row.get("escalation"):
        escalation["evidence"] = json.dumps(escalation.get("evidence"), ensure_ascii=False)
    if time := row.get("fetched_at"):
        row["fetched_at"] = datetime.fromisoformat(time.replace("Z", "+00:00"))
    return row
