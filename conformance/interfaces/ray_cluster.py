#!/usr/bin/env python3
"""`read_web` on a two-node Ray cluster, whose worker node is killed midway. Linux only; needs `ray[data]`.

Each URL must give exactly one row in the Parquet files, and no host may ever see more than its limit.
The hosts are 127.0.0.1 and the addresses after it. Ray listens on loopback alone, and reports no usage.
"""

import contextlib
import os
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from common import environment, make_parser

PACKAGE = str(Path(__file__).resolve().parents[2] / "python")
PER_HOST = 2
ANSWER_S = 0.02
DOOMED_AGENT = "doomed-node"


class Hosts:
    """Counts the pages served, and the most requests that any host had at once."""

    def __init__(self, kill_after: int) -> None:
        self.lock, self.in_flight = threading.Lock(), Counter[str]()
        self.served = self.most = self.asked_by_doomed = 0
        self.kill_after, self.is_due, self.is_killed = kill_after, threading.Event(), threading.Event()

    def hold(self, host: str, agent: str) -> None:
        with self.lock:
            self.asked_by_doomed += agent == DOOMED_AGENT
            is_stalled = agent == DOOMED_AGENT and self.asked_by_doomed > self.kill_after
        if is_stalled:  # so that the node dies with its task unfinished
            self.is_due.set()
            self.is_killed.wait()
            return
        with self.lock:
            self.in_flight[host] += 1
            self.most = max(self.most, self.in_flight[host])
        time.sleep(ANSWER_S)
        with self.lock:
            self.in_flight[host] -= 1
            self.served += 1

    @contextlib.contextmanager
    def serve(self, address: str) -> Iterator[str]:
        hold = self.hold

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                hold(address, self.headers["User-Agent"])
                with contextlib.suppress(OSError):  # the killed node hangs up
                    self.send_response(404 if self.path in ("/robots.txt", "/0") else 200)
                    self.send_header("Content-Type", "text/html")
                    self.end_headers()
                    self.wfile.write(
                        f"<title>{address}{self.path}</title><p>See <a href=/>home</a>.".encode()
                    )

            def log_message(self, format: str, *args: object) -> None:
                pass

        with ThreadingHTTPServer((address, 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
            yield f"http://{address}:{server.server_port}"
            server.shutdown()


def main() -> None:
    parser = make_parser(__doc__, cases=False)
    parser.add_argument("--urls", type=int, default=10_000)
    parser.add_argument("--hosts", type=int, default=20)
    options = parser.parse_args()

    clean = environment() | {"PYTHONPATH": PACKAGE, "UNBROWSER_BIN": options.binary}
    os.environ.clear()
    # Despite its name, the second keeps a cluster to 127.0.0.1 on Linux too.
    os.environ.update(clean, RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    sys.path.insert(0, PACKAGE)
    import pyarrow.parquet
    import ray
    from ray.cluster_utils import Cluster

    from unbrowser.ray import SCHEMA, read_web

    hosts = Hosts(kill_after=options.urls // options.hosts // 2)
    with contextlib.ExitStack() as stack:
        sites = [stack.enter_context(hosts.serve(f"127.0.0.{n + 1}")) for n in range(options.hosts)]
        urls = [f"{site}/{n}" for site in sites for n in range(options.urls // options.hosts)]
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        # Without this file, Ray asks the clouds' metadata addresses where it runs, even with reporting off.
        os.environ["HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        Path.home().joinpath("ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        cluster = Cluster()
        stack.callback(cluster.shutdown)
        node = {"node_ip_address": "127.0.0.1", "object_store_memory": 500 << 20}
        # Ray gives half of these four CPUs to fetching. That is more than the head has, so both nodes fetch.
        cluster.add_node(num_cpus=1, include_dashboard=False, **node)
        os.environ["UNBROWSER_USER_AGENT"] = DOOMED_AGENT
        worker = cluster.add_node(num_cpus=3, **node)
        del os.environ["UNBROWSER_USER_AGENT"]
        ray.init(address=cluster.address, logging_level="ERROR", log_to_driver=False)
        stack.callback(ray.shutdown)
        ray.data.DataContext.get_current().enable_progress_bars = False

        started = time.monotonic()
        pages = read_web(urls, per_host=PER_HOST, num_cpus=0.5)
        writing = ThreadPoolExecutor().submit(pages.write_parquet, folder)
        writing.add_done_callback(lambda _: hosts.is_due.set())
        hosts.is_due.wait()
        cluster.remove_node(worker, allow_graceful=False)
        hosts.is_killed.set()
        writing.result()
        seconds, repeated = time.monotonic() - started, hosts.served - len(urls) - len(sites)

        table = pyarrow.parquet.read_table(folder)
        assert table.schema.equals(SCHEMA), table.schema
        rows = table.sort_by("line").to_pylist()
        assert [row["url"] for row in rows] == urls
        assert [row["url"] for row in rows if row["error"]] == [f"{site}/0" for site in sites]
        assert all(row["url"].endswith("/" + row["title"].partition("/")[2]) for row in rows)
        assert repeated > 0, "the killed node had no work"

        odd = [*urls[1 :: len(urls) // 12], urls[1], "", "# no", "two\nlines"]
        dataset = ray.data.from_items([{"link": url, "rank": 1} for url in odd], override_num_blocks=3)
        rows = read_web(dataset, url_column="link", format="markdown", num_cpus=0.5).take_all()
        assert sorted(row["url"] for row in rows) == sorted(odd)
        assert sum(row["status"] is None for row in rows) == 3

    assert hosts.most <= PER_HOST, hosts.most
    print(
        f"ray: {len(urls):,} rows from {len(sites)} hosts in {seconds:.0f} s, each once; "
        f"{repeated:,} requests repeated after the kill; at most {hosts.most} at once on a host"
    )


if __name__ == "__main__":
    main()
