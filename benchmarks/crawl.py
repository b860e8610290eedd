#!/usr/bin/env python3
"""Crawl a manual on loopback with unbrowser, `wget -r`, and Scrapy with trafilatura.

Needs wget, the Python packages scrapy and trafilatura, and a folder of HTML with an index.html: by default
Debian's postgresql-doc-15. The exit status is 1 unless unbrowser finds each of wget's pages exactly once,
in less CPU time than Scrapy. Both write every page's main content as Markdown.
"""

import argparse
import functools
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from harness import clean_env, executable

PARALLEL = 8
SPIDER = """
import scrapy, trafilatura
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor

class Manual(scrapy.Spider):
    name, start_urls, links = "manual", [START], LinkExtractor(allow_domains=[HOST])
    custom_settings = {
        "ROBOTSTXT_OBEY": True, "DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": PARALLEL,
        "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False,
    }

    def parse(self, response):
        if isinstance(response, HtmlResponse):
            text = trafilatura.extract(response.text, output_format="markdown", with_metadata=True)
            yield {"url": response.url, "content": text}
            yield from response.follow_all(self.links.extract_links(response))
"""


class Files(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        pass


def cpu_seconds(name: str, command: list[str], folder: str, statuses: tuple[int, ...] = (0,)) -> float:
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    status = subprocess.run(command, cwd=folder, env=clean_env(folder)).returncode
    assert status in statuses, f"{name} ended with status {status}"
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{name}: {seconds:.1f} s of CPU, {time.monotonic() - started:.1f} s in all", flush=True)
    return seconds


def pages_of(rows: Path) -> Counter[str]:
    """How many rows each HTML file has."""
    loaded = (row for row in map(json.loads, rows.read_bytes().splitlines()) if not row.get("error"))
    paths = (unquote(urlsplit(row.get("final_url", row["url"])).path)[1:] for row in loaded)
    return Counter(path for path in paths if path.endswith(".html"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=executable)
    parser.add_argument("manual", nargs="?", default="/usr/share/doc/postgresql-doc-15/html")
    options = parser.parse_args()
    if not os.path.isfile(os.path.join(options.manual, "index.html")):
        parser.error(f"{options.manual} has no index.html")

    files = functools.partial(Files, directory=options.manual)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        start, out = f"http://{host}/index.html", Path(folder)

        # 8 means that some link is broken.
        cpu_seconds("wget", ["wget", "-q", "-r", "-l", "inf", "-nH", "-P", "wget", start], folder, (0, 8))
        crawl = ["crawl", start, "-o", "ours.jsonl", "--max-pages", "100000", "--per-host", str(PARALLEL)]
        ours = cpu_seconds("unbrowser", [options.binary, *crawl], folder)
        (out / "manual.py").write_text(f"START, HOST, PARALLEL = {(start, host, PARALLEL)!r}\n{SPIDER}")
        spider = [
            sys.executable,
            "-m",
            "scrapy",
            "runspider",
            "manual.py",
            "-L",
            "ERROR",
            "-o",
            "scrapy.jsonl",
        ]
        theirs = cpu_seconds("Scrapy with trafilatura", spider, folder)

        wanted = {str(path.relative_to(out / "wget")) for path in (out / "wget").rglob("*.html")}
        found, scraped = pages_of(out / "ours.jsonl"), pages_of(out / "scrapy.jsonl")
    missing, twice = sorted(wanted - set(found)), [page for page, rows in found.items() if rows > 1]
    print(f"pages: wget {len(wanted)}, unbrowser {len(found)}, Scrapy {len(scraped)}")
    print(f"missing {missing}, more than once {twice}")
    ours_ms, theirs_ms = 1000 * ours / len(found), 1000 * theirs / len(scraped)
    print(f"CPU for a page: unbrowser {ours_ms:.1f} ms, Scrapy {theirs_ms:.1f} ms")
    return 1 if missing or twice or ours >= theirs else 0


if __name__ == "__main__":
    sys.exit(main())
