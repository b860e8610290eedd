"""The methods follow the table of tools, and the result types follow the results."""

import inspect
import runpy
import tempfile
import typing
import unittest
from pathlib import Path
from typing import Any

from loopback import Site

from unbrowser import Client, find_binary

# Programs written for unbrowser 0.0.21 pass these by position.
POSITIONS = {
    "navigate": "url exec_scripts",
    "query_debug": "selector limit",
    "query_text": "text selector exact limit",
    "type": "ref text",
    "settle": "max_ms max_iters",
    "cookies_set": "cookies url",
    "extract_list": "item_selector fields limit",
}


class TypesTest(unittest.TestCase):
    def test_the_methods_are_current(self) -> None:
        generator = runpy.run_path(str(Path(__file__).parents[1] / "generate.py"))
        for path, source in generator["modules"](find_binary()).items():
            self.assertTrue(path.read_text(encoding="utf-8") == source, "run python/generate.py BINARY")

    def test_positional_parameters_keep_their_order(self) -> None:
        for method, names in POSITIONS.items():
            parameters = list(inspect.signature(getattr(Client, method)).parameters)[1:]
            self.assertEqual(parameters[: len(names.split())], names.split())

    def check(self, value: Any, hint: Any) -> None:
        """Every key of a result is declared, and every required key is there."""
        if typing.is_typeddict(hint) and isinstance(value, dict):
            fields = typing.get_type_hints(hint)
            self.assertEqual(value.keys() - fields.keys(), set(), f"undeclared in {hint.__name__}")
            self.assertEqual(hint.__required_keys__ - value.keys(), set(), f"missing from {hint.__name__}")
            for key, member in value.items():
                self.check(member, fields[key])
        for inner in typing.get_args(hint):
            for item in value if isinstance(value, list) else [value]:
                self.check(item, inner)

    def test_results_have_their_declared_keys(self) -> None:
        site = Site(self)
        with tempfile.TemporaryDirectory() as folder, Client(searxng_url=site.url, files=folder) as client:
            calls: dict[str, list[Any]] = {
                "navigate": [f"{site.url}/login?user=ann"],
                "open": [site.url],
                "web_search": ["tides"],
                "query": ["a"],
                "query_debug": ["a"],
                "query_text": ["Next"],
                "find_text": ["harbour"],
                "text_around": [None, "harbour"],
                "extract_table": ["table"],
                "fill": [{"Name": "bob"}, True],
                "activate": [None, "Next page"],
                "wait_for": ["harbour"],
                "download": [site.url],
            }
            plain = (
                "back blockmap extract page_model route_discover discover network_extract settle cookies_get"
            )
            calls |= {name: [] for name in plain.split()}
            for name, arguments in calls.items():
                with self.subTest(name):
                    method = getattr(client, name)
                    self.check(method(*arguments), typing.get_type_hints(method)["return"])
