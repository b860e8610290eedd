#!/usr/bin/env python3
"""Servers, proxies and logins as the world has them: check_network.py BINARY [TEST...]

Every server is on loopback. TLS is OpenSSL's, through Python and the `openssl` command; HTTP/2 is Node's.
"""

import base64
import contextlib
import hashlib
import json
import os
import socket
import socketserver
import ssl
import subprocess
import sys
import tempfile
import threading
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.request import parse_http_list, parse_keqv_list

from harness import Page, Pages, Request, Site, clean_env, executable

BINARY = ""
HELLO = "<h1>Hello</h1>"
NEW_KEY = "-nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
SERVER = "-addext subjectAltName=DNS:localhost,DNS:shop.test -addext basicConstraints=CA:FALSE"
HTTP2 = """const read = require("fs").readFileSync;
const server = require("http2").createSecureServer(
    { cert: read("server.pem"), key: read("server.key"), maxSendHeaderBlockLength: 1 << 20 },
    (_, reply) => {
        for (let n = 0; n < 10; n++) reply.setHeader(`x-policy-${n}`, "x".repeat(10000));
        reply.end("<h1>Hello</h1>");
    });
server.listen(0, "127.0.0.1", () => console.log(server.address().port));"""


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def site(self, pages: Pages) -> Site:
        return self.enterContext(Site(pages))

    def listen(self, serve: Callable[[socket.socket], object]) -> int:
        class Handler(socketserver.BaseRequestHandler):
            def handle(self) -> None:
                with contextlib.suppress(OSError):
                    serve(self.request)

        server = self.enterContext(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(server.shutdown)
        return server.server_address[1]

    def run_binary(self, *arguments: str, lines: str = "", **variables: str) -> str:
        """All that it prints."""
        environment = clean_env(str(self.folder)) | variables
        options: dict[str, Any] = {"cwd": self.folder, "env": environment, "text": True, "timeout": 60}
        done = subprocess.run([BINARY, *arguments], input=lines, capture_output=True, **options)
        return str(done.stdout + done.stderr)

    def shows(self, words: str, url: str, *flags: str, **variables: str) -> None:
        self.assertIn(words, self.run_binary("read", url, *flags, **variables))

    def calls(self, *calls: tuple[str, dict[str, Any]]) -> str:
        requests = (json.dumps({"id": 1, "method": name, "params": params}) for name, params in calls)
        return self.run_binary(lines="\n".join(requests) + "\n")


class Tls(Case):
    def openssl(self, command: str) -> None:
        subprocess.run(["openssl", *command.split()], cwd=self.folder, capture_output=True, check=True)

    def issue(self, name: str, options: str = "", by: str = "", subject: str = "") -> None:
        issuer = f"-CA {by}.pem -CAkey {by}.key" if by else ""
        files = f"-keyout {name}.key -out {name}.pem"
        self.openssl(f"req -x509 -days 2 {NEW_KEY} -subj /CN={subject or name} {files} {issuer} {options}")

    def context(self, name: str = "server") -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.folder / f"{name}.pem", self.folder / f"{name}.key")
        return context

    def https(self, context: ssl.SSLContext) -> str:
        return f"https://localhost:{self.site({'/': HELLO}).listen(context)}/"

    def test_a_self_signed_certificate_is_trusted_once_named(self) -> None:
        self.issue("other", subject="localhost")
        for options in ("", "-addext subjectAltName=DNS:localhost"):
            self.issue("server", options, subject="localhost")
            url = self.https(self.context())
            self.shows("# Hello", url, SSL_CERT_FILE="server.pem")
            self.shows("SSL_CERT_FILE", url, SSL_CERT_FILE="other.pem")
            self.shows("handshake failed", url.replace("localhost", "127.0.0.1"), SSL_CERT_FILE="server.pem")

    def test_insecure_host_lifts_the_check_for_that_host_alone(self) -> None:
        self.openssl(f"req {NEW_KEY} -subj /CN=dev -keyout server.key -out server.csr")
        self.openssl("x509 -req -in server.csr -key server.key -out server.pem")  # version 1, before 3.2
        for version in (ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3):
            context = self.context()
            context.maximum_version = version
            url = self.https(context)
            self.shows("# Hello", url, "--insecure-host=localhost")
            self.shows("--insecure-host", url, "--insecure-host=localhost:1,127.0.0.1")

    def test_missing_intermediates_are_fetched_under_the_address_policy(self) -> None:
        def published(request: Request) -> Page:
            pem = (self.folder / f"{request.target[1:]}.pem").read_text()
            return Page(ssl.PEM_cert_to_DER_cert(pem), "application/pkix-cert")

        authority = self.site({"*": published})
        self.issue("root")
        self.issue("upper", by="root")
        for name, by, options in (("lower", "upper", ""), ("server", "lower", SERVER)):
            self.issue(
                name, f"{options} -addext authorityInfoAccess=caIssuers;URI:{authority.url('/' + by)}", by
            )

        proxy = f"http://127.0.0.1:{self.site({'/': HELLO}).listen(self.context(), proxy=True)}"
        self.shows(
            "may not lead to a loopback", "https://shop.test/", https_proxy=proxy, SSL_CERT_FILE="root.pem"
        )
        self.assertEqual(authority.requests, [])
        url = self.https(self.context())
        self.shows("# Hello", url, SSL_CERT_FILE="root.pem")
        self.assertEqual([request.target for request in authority.requests], ["/lower", "/upper"])
        self.shows("issuer is not trusted", url)

    def test_only_a_body_without_a_length_may_end_without_close_notify(self) -> None:
        self.issue("server", SERVER)

        def serve(head: bytes) -> str:
            def answer(connection: socket.socket) -> None:
                with self.context().wrap_socket(connection, server_side=True) as stream:
                    stream.recv(4096)
                    stream.sendall(b"HTTP/1.1 200 OK\r\n" + head + b"\r\n" + HELLO.encode())

            return f"https://localhost:{self.listen(answer)}/"

        self.shows("# Hello", serve(b"Content-Type: text/html\r\n"), SSL_CERT_FILE="server.pem")
        self.shows("cut short", serve(b"Content-Length: 99\r\n"), SSL_CERT_FILE="server.pem")

    def test_a_client_certificate_goes_to_the_hosts_that_it_is_for(self) -> None:
        self.issue("root")
        self.issue("server", SERVER, by="root")
        self.issue("ann", "-addext basicConstraints=CA:FALSE", by="root")
        self.issue("stranger")
        ann, trust = ("--client-cert=ann.pem", "--client-key=ann.key"), {"SSL_CERT_FILE": "root.pem"}
        for version in (ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3):
            context = self.context()
            context.maximum_version, context.verify_mode = version, ssl.CERT_REQUIRED
            context.load_verify_locations(self.folder / "root.pem")
            url = self.https(context)
            self.shows("# Hello", url, *ann, **trust)
            self.shows("wants a client certificate", url, **trust)
            self.shows("--client-cert-host", url, *ann, "--client-cert-host=shop.test", **trust)
            self.shows(
                "refused the client", url, "--client-cert=stranger.pem", "--client-key=stranger.key", **trust
            )
        self.shows("no unencrypted PEM key", url, ann[0])
        self.shows("not the certificate's", url, ann[0], "--client-key=root.key")

    def test_a_confined_page_has_the_roots_and_the_client_certificate(self) -> None:
        self.issue("root")
        self.issue("server", SERVER, by="root")
        self.issue("ann", "-addext basicConstraints=CA:FALSE", by="root")
        context = self.context()
        context.verify_mode = ssl.CERT_REQUIRED
        context.load_verify_locations(self.folder / "root.pem")
        batch = ("batch", "--ignore-robots", "--client-cert=ann.pem", "--client-key=ann.key")
        self.assertIn("# Hello", self.run_binary(*batch, lines=self.https(context), SSL_CERT_FILE="root.pem"))

    def test_old_ciphers_are_named_as_the_cause(self) -> None:
        self.issue("server", SERVER)
        context = self.context()
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.set_ciphers("ECDHE-ECDSA-AES128-SHA")
        self.shows("only old ciphers", self.https(context), SSL_CERT_FILE="server.pem")

    def test_http2_headers_may_be_large(self) -> None:
        self.issue("server", SERVER)
        node = self.enterContext(
            subprocess.Popen(["node", "-e", HTTP2], cwd=self.folder, stdout=subprocess.PIPE)
        )
        self.addCleanup(node.kill)
        assert node.stdout
        self.shows("Hello", f"https://localhost:{int(node.stdout.readline())}/", SSL_CERT_FILE="server.pem")


class Logins(Case):
    def check(self, guard: Callable[[Request], Page]) -> Site:
        """A login in one URL serves a link, a form and a later URL of its origin, and no other origin."""
        site = self.site({"*": guard})
        printed = self.calls(
            ("navigate", {"url": site.url("/a").replace("//", "//ann:s%40me@")}),
            ("read", {}),
            ("fill", {"fields": {"q": "x"}, "submit": True}),
            ("navigate", {"url": site.url("/b?c=d")}),
            ("text", {"selector": "h1"}),
            ("navigate", {"url": site.url("{other}/elsewhere")}),
            ("navigate", {"url": site.url("{closed}/").replace("//", "//ann:s%40me@")}),
            ("navigate", {"url": "http://ann:s%40me@bad host/"}),
        )
        self.assertIn('"result":"GET /b?c=d"', printed)
        self.assertIn("POST /form", printed)
        self.assertIsNone(site.header("/elsewhere", "authorization"))
        for secret in ("s%40me", "s@me", base64.b64encode(b"ann:s@me").decode()):
            self.assertNotIn(secret, printed)
        return site

    def welcome(self, request: Request) -> Page:
        form = "<form method=post action=/form><input name=q><button>Go</button></form><a href=/next>Next</a>"
        return Page(f"<h1>{request.method} {request.target}</h1>{form}")

    def test_basic(self) -> None:
        wanted = "Basic " + base64.b64encode(b"ann:s@me").decode()
        refusal = Page(status=401, headers={"WWW-Authenticate": 'Basic realm="shop"'})
        self.check(lambda it: self.welcome(it) if it.headers.get("authorization") == wanted else refusal)

    def digest(self, algorithm: str, hash_name: str) -> Callable[[Request], Page]:
        """Each nonce is good for two requests."""
        accepted: list[str] = []

        def hashed(*parts: str) -> str:
            return hashlib.new(hash_name, ":".join(parts).encode()).hexdigest()

        def guard(request: Request) -> Page:
            nonce, count = f"n{len(accepted) // 2}", f"{len(accepted) % 2 + 1:08x}"
            scheme, _, rest = request.headers.get("authorization", "").partition(" ")
            given = parse_keqv_list(parse_http_list(rest)) if scheme == "Digest" else {}
            secret, cnonce = hashed("ann", "a, b", "s@me"), given.get("cnonce", "")
            secret = hashed(secret, nonce, cnonce) if algorithm.endswith("-sess") else secret
            response = hashed(secret, nonce, count, cnonce, "auth", hashed(request.method, request.target))
            if (given.get("response"), given.get("opaque")) == (response, "o"):
                accepted.append(request.target)
                return self.welcome(request)
            digest = f'Digest realm="a, b", qop="auth,auth-int", nonce="{nonce}", opaque="o", '
            digest += f"algorithm={algorithm}"
            return Page(status=401, headers={"WWW-Authenticate": ["Negotiate", digest]})

        return guard

    def test_digest(self) -> None:
        for algorithm, hash_name in (("MD5", "md5"), ("SHA-256", "sha256"), ("MD5-sess", "md5")):
            site = self.check(self.digest(algorithm, hash_name))
            self.assertEqual(site.sent("/form"), ["POST /form q=x"])

    def test_a_wrong_digest_password_is_tried_once(self) -> None:
        site = self.site({"*": self.digest("MD5", "md5")})
        self.assertIn(
            '"status":401', self.calls(("navigate", {"url": site.url("/").replace("//", "//ann:no@")}))
        )
        self.assertEqual(len(site.requests), 2)


class Proxies(Case):
    def proxy(self, name: str) -> tuple[Site, str]:
        site = self.site({"*": f"<h1>{name}</h1>"})
        return site, f"127.0.0.1:{site.listen(proxy=True)}"

    def test_lower_case_goes_first_and_an_empty_variable_is_unset(self) -> None:
        (_, lower), (_, upper), url = (
            self.proxy("Lower"),
            self.proxy("Upper"),
            self.site({"/": HELLO}).url("/"),
        )
        self.shows("# Lower", url, http_proxy=lower, HTTP_PROXY=upper, https_proxy="not a proxy")
        self.shows("# Upper", url, http_proxy="", HTTP_PROXY=upper, no_proxy="a.test", NO_PROXY="*")
        self.shows("# Hello", url, http_proxy=lower, no_proxy="", NO_PROXY="a.test 127.0.0.1")
        self.shows("http_proxy is not a proxy URL", url, http_proxy="not a proxy", all_proxy=lower)

    def test_a_login_may_hold_a_domain_and_odd_characters(self) -> None:
        site, address = self.proxy("Proxy")
        for login in (r"CORP\ann:p@ss#1", "CORP%5Cann:p%40ss%231"):
            self.shows("# Proxy", "http://shop.test/", http_proxy=f"http://{login}@{address}")
            sent = site.header("/", "proxy-authorization") or ""
            self.assertEqual(base64.b64decode(sent.removeprefix("Basic ")), rb"CORP\ann:p@ss#1")

    def test_socks_proxies_are_given_the_name(self) -> None:
        def serve(connection: socket.socket) -> None:
            greeting = connection.recv(512)
            if greeting[0] == 5:
                connection.sendall(b"\5\0")
                greeting += connection.recv(512)
            connection.sendall(b"\5\0\0\1\0\0\0\0\0\0" if greeting[0] == 5 else b"\0\x5a\0\0\0\0\0\0")
            connection.recv(4096)
            connection.sendall(b"HTTP/1.0 200 OK\r\n\r\nSOCKS%d %r" % (greeting[0], b"shop.test" in greeting))

        port = self.listen(serve)
        for scheme, version in (("socks", 4), ("socks4", 4), ("SOCKS5", 5), ("socks5h", 5)):
            self.shows(f"SOCKS{version} True", "http://shop.test/", all_proxy=f"{scheme}://127.0.0.1:{port}/")


class Containers(Case):
    def test_a_confined_page_has_names_looked_up(self) -> None:
        (self.folder / "hosts").write_text("127.0.0.1 shop.test\n")
        mount = 'mount --bind hosts /etc/hosts && exec "$@"'
        unshare = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"]
        options: dict[str, Any] = {"cwd": self.folder, "env": clean_env(str(self.folder)), "text": True}
        if subprocess.run([*unshare, "true"], capture_output=True, **options).returncode:
            self.skipTest("no mount namespace can be made here")
        url = self.site({"/": HELLO}).url("/").replace("127.0.0.1", "shop.test")
        batch = [*unshare, BINARY, "batch", "--ignore-robots"]
        self.assertIn("# Hello", subprocess.run(batch, input=url, capture_output=True, **options).stdout)

    def test_sigterm_ends_process_1(self) -> None:
        unshare = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child"]
        if subprocess.run([*unshare, "true"], capture_output=True).returncode:
            self.skipTest("no PID namespace can be made here")
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        parent = self.enterContext(
            subprocess.Popen([*unshare, BINARY], env=clean_env(str(self.folder)), **pipes)
        )
        assert parent.stderr
        parent.stderr.readline()
        os.kill(int(Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text()), 15)
        self.assertEqual(parent.wait(30), 128 + 15)


if __name__ == "__main__":
    BINARY = executable(sys.argv.pop(1))
    unittest.main(warnings="ignore")  # the harness leaves its TLS sockets to the collector
