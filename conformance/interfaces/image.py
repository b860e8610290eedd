#!/usr/bin/env python3
"""Test the container image without an engine: its files alone in a root, its user, its entry point, HTTPS.

Needs root, for chroot, and the `openssl` command. An executable that is not static gets its libraries
beside it. --dist forbids that, and holds the image to its size.
"""

import json
import os
import re
import shutil
import ssl
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from common import Site, make_parser

PROJECT = Path(__file__).parents[2]
MAX_COMPRESSED_MIB = 13


def instruction(name: str) -> str:
    return str(re.findall(rf"^{name} (.*)", (PROJECT / "Dockerfile").read_text(), re.MULTILINE)[-1])


def compressed_mib(root: Path) -> float:
    with tempfile.TemporaryFile() as layer:
        with tarfile.open(fileobj=layer, mode="w:gz", compresslevel=6) as archive:
            archive.add(root)
        return layer.tell() / 2**20


def libraries(binary: str) -> list[str]:
    return re.findall(r"(/\S+) \(0x", subprocess.run(["ldd", binary], capture_output=True, text=True).stdout)


def certify(folder: Path) -> ssl.SSLContext:
    """A server's context for localhost, whose certificate is written to `folder`/server.pem."""
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out server.pem"
    extensions = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=critical,CA:FALSE"]
    subprocess.run([*request.split(), *extensions], cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem", folder / "key.pem")
    return context


def run(root: Path, arguments: list[str], env: dict[str, str], request: Any = None) -> tuple[str, str]:
    command = [shutil.which("chroot") or "/usr/sbin/chroot", f"--userspec={instruction('USER')}", str(root)]
    command += json.loads(instruction("ENTRYPOINT")) + (arguments or json.loads(instruction("CMD")))
    done = subprocess.run(
        command, env=env, input=json.dumps(request), capture_output=True, text=True, timeout=60
    )
    return done.stdout, done.stderr


def main() -> None:
    parser = make_parser(__doc__, cases=False)
    parser.add_argument("--dist", action="store_true", help="the executable is the one that the image ships")
    options = parser.parse_args()
    os.umask(0o022)
    with tempfile.TemporaryDirectory() as folder, Site({"/": "<title>Over TLS</title><p>Hello"}) as site:
        root = Path(folder, "root")
        (root / "etc").mkdir(parents=True)
        shutil.copy(options.binary, root / "unbrowser")
        shutil.copy(PROJECT / "LICENSE", root)
        if options.dist:
            size = compressed_mib(root)
            print(f"image: {size:.2f} MiB compressed")
            assert size <= MAX_COMPRESSED_MIB and not libraries(options.binary)
        for library in libraries(options.binary):
            (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(library, root / library[1:])

        # What an engine adds to every container, and what a user mounts to trust a private authority.
        (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
        url = f"https://localhost:{site.listen(certify(Path(folder)))}/"
        shutil.copy(Path(folder, "server.pem"), root)

        _, refusal = run(root, ["navigate", url, "--json"], {})
        assert "certificate" in refusal, refusal
        trusting = {"SSL_CERT_FILE": "/server.pem"}
        page, errors = run(root, ["navigate", url, "--json", "--exec-scripts"], trusting)
        assert not errors and json.loads(page)["blockmap"]["title"] == "Over TLS", errors
        call = {"id": 1, "method": "tools/call", "params": {"name": "navigate", "arguments": {"url": url}}}
        assert "Over TLS" in run(root, [], trusting, call)[0]
    print(f"image: user {instruction('USER')} fetches over HTTPS, by command and by MCP, in a bare root")


if __name__ == "__main__":
    main()
