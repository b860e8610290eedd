"""The clients against the real executable. From a checkout, set UNBROWSER_BIN and PYTHONPATH=python."""

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from loopback import Site

from unbrowser import AsyncClient, AsyncPool, Client, SmartClient, UnbrowserError, navigate

posix_only = unittest.skipUnless(os.name == "posix", "uses signals")


class ClientTest(unittest.TestCase):
    def setUp(self) -> None:
        self.site = Site(self)
        self.client = Client()
        self.addCleanup(self.client.close)

    def assert_gone(self, pid: int) -> None:
        self.assertRaises(ProcessLookupError, os.kill, pid, 0)

    def test_a_login(self) -> None:
        self.client.navigate(self.site.url)
        receipt = self.client.fill({"Name": "ann"}, submit=True)
        self.assertEqual(receipt["url"], f"{self.site.url}/login?user=ann")
        self.assertEqual(self.client.make_absolute_url("#top"), receipt["url"] + "#top")
        self.client.click(self.client.query("a")[0]["ref"])
        self.assertIn("# user=ann", self.client.read())

    def test_one_shot(self) -> None:
        self.assertEqual(navigate(self.site.url)["blockmap"]["title"], "Home")

    def test_an_error_has_a_kind_and_the_session_goes_on(self) -> None:
        for selector, kind in (("li[", "invalid_selector"), ("\ud800", "invalid_params")):
            with self.assertRaises(UnbrowserError) as raised:
                self.client.query(selector)
            self.assertEqual(raised.exception.kind, kind)
        self.assertEqual(self.client.cookies_get(), [])

    def test_settings_reach_the_executable(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for path in ("/login?user=ann", "/"):
                with Client(state=Path(folder, "login.json"), allow_host=["127.0.0.1"]) as client:
                    client.navigate(self.site.url + path)
                    self.assertEqual(client.text("h1"), "user=ann")
        with self.assertRaisesRegex(UnbrowserError, "did you mean --timeout-ms"):
            Client(timeout=5)

    def test_threads_get_their_own_replies(self) -> None:
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(self.client.eval, map(str, range(50)))), list(range(50)))

    @posix_only
    def test_a_dead_child(self) -> None:
        os.kill(self.client.pid, signal.SIGKILL)
        for _ in range(2):
            self.assertRaisesRegex(UnbrowserError, "process ended", self.client.cookies_get)
        self.assert_gone(self.client.pid)

    @posix_only
    def test_an_interrupted_call_ends_the_session(self) -> None:
        def interrupt() -> None:
            self.site.stalled.wait()
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR1)

        self.addCleanup(
            signal.signal, signal.SIGUSR1, signal.signal(signal.SIGUSR1, signal.default_int_handler)
        )
        threading.Thread(target=interrupt).start()
        self.assertRaises(KeyboardInterrupt, self.client.navigate, f"{self.site.url}/never")
        self.assertRaisesRegex(UnbrowserError, "interrupted", self.client.cookies_get)
        self.assert_gone(self.client.pid)

    @posix_only
    def test_a_forgotten_client_ends_with_the_interpreter(self) -> None:
        program = "import unbrowser; client = unbrowser.Client(); print(client.pid)"
        self.assert_gone(int(subprocess.check_output([sys.executable, "-c", program])))


class SmartClientTest(unittest.TestCase):
    def setUp(self) -> None:
        self.site = Site(self)
        self.client = SmartClient(searxng_url=self.site.url)
        self.addCleanup(self.client.close)

    def test_a_task_is_a_url_or_a_query(self) -> None:
        bundle = self.client.run(self.site.url, goal="next page")
        self.assertEqual(
            (bundle["escalation"], bundle["discover"]["routes"][0]["label"]), (None, "Next page")
        )
        self.assertEqual(self.client.navigate_auto("next")["url"], f"{self.site.url}/next")
        self.assertEqual(self.client.run("tide tables")[0]["title"], "Tides")

    def test_search_falls_back_when_brave_is_busy(self) -> None:
        url = self.site.url
        with SmartClient(brave_api_key="key", brave_url=f"{url}/busy", duckduckgo_url=f"{url}/ddg") as client:
            self.assertEqual(client.search("ducks")[0]["title"], "Ducks")

    def test_help_is_grouped(self) -> None:
        self.assertEqual(set(self.client.help()["extraction"]["extract_table"]), {"when", "example"})
        self.assertEqual(list(self.client.help("click")), ["interaction"])


class StateTest(unittest.TestCase):
    def test_a_failed_save_is_a_warning_beside_the_result(self) -> None:
        site, folder = Site(self), tempfile.mkdtemp()
        with Client(state=Path(folder, "login.json")) as client:
            os.rmdir(folder)
            with self.assertWarnsRegex(RuntimeWarning, "--state is not saved"):
                self.assertEqual(client.navigate(f"{site.url}/login?user=ann")["status"], 200)


class AsyncClientTest(unittest.IsolatedAsyncioTestCase):
    async def test_clients_work_at_once_and_apart(self) -> None:
        site = Site(self)

        async def log_in(user: str) -> str | None:
            async with AsyncClient() as client:
                await client.navigate(f"{site.url}/login?user={user}")
                await client.navigate(site.url)
                return await client.text("h1")

        self.assertEqual(list(await asyncio.gather(log_in("ann"), log_in("bob"))), ["user=ann", "user=bob"])

    async def test_tasks_get_their_own_replies_of_any_length(self) -> None:
        async with AsyncClient() as client:
            replies = await asyncio.gather(*(client.eval(f"'x'.repeat({n})") for n in (300_000, 1, 2)))
        self.assertEqual([len(reply) for reply in replies], [300_000, 1, 2])

    async def test_a_cancelled_call_ends_the_session(self) -> None:
        site = Site(self)
        async with AsyncClient() as client:
            call = asyncio.create_task(client.navigate(f"{site.url}/never"))
            await asyncio.to_thread(site.stalled.wait)
            call.cancel()
            await asyncio.wait([call])
            with self.assertRaisesRegex(UnbrowserError, "cancelled"):
                await client.cookies_get()
            if os.name == "posix":
                self.assertRaises(ProcessLookupError, os.kill, client.pid, 0)

    async def test_a_bad_setting_is_named(self) -> None:
        with self.assertRaisesRegex(UnbrowserError, "--timeout-ms"):
            await AsyncClient(timeout_ms="soon").cookies_get()


class AsyncPoolTest(unittest.IsolatedAsyncioTestCase):
    async def test_each_task_has_its_own_page_and_at_most_size_run(self) -> None:
        site, running = Site(self), set()

        async def log_in(client, user):
            running.add(user)
            await client.navigate(site.url)
            self.assertEqual(await client.text("h1"), "nobody")
            await client.navigate(f"{site.url}/login?user={user}")
            self.assertLessEqual(len(running), 2)
            running.remove(user)
            return await client.text("h1")

        async with AsyncPool(2) as pool:
            self.assertEqual(await pool.map(log_in, "abcde"), [f"user={user}" for user in "abcde"])

    async def test_a_login_reaches_each_client_and_is_not_written(self) -> None:
        site, text = Site(self), "127.0.0.1\tFALSE\t/\tFALSE\t0\tuser\tann\n"
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "cookies.txt")
            path.write_text(text)
            async with AsyncPool(state=path) as pool, pool.client() as client:
                await client.navigate(site.url)
                self.assertEqual(await client.text("h1"), "user=ann")
                await client.navigate(f"{site.url}/login?user=bob")
            self.assertEqual(path.read_text(), text)

    async def test_a_failure_cancels_the_rest_and_frees_their_places(self) -> None:
        site = Site(self)
        async with AsyncPool(2) as pool:
            with self.assertRaisesRegex(UnbrowserError, "invalid URL"):
                await pool.map(AsyncClient.navigate, [f"{site.url}/never", "nowhere"])
            pages = await pool.map(AsyncClient.navigate, [site.url] * 2)
        self.assertEqual([page["status"] for page in pages], [200, 200])
