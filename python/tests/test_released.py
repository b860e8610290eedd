"""Programs written for 0.1.0 may pass parameters by position."""

import inspect
import unittest

from unbrowser._async_tools import AsyncTools
from unbrowser._tools import Tools

RELEASED = {
    "navigate": "url exec_scripts include_ascii auto_scripts headers",
    "open": "url goal exec_scripts discover_limit cards_limit include_page_model",
    "web_search": "query count engine",
    "read": "url selector ref outline section full include_hidden exec_scripts",
    "snapshot": "interactive ref selector url include_hidden exec_scripts",
    "query": "selector",
    "click": "ref",
    "fill": "fields submit form",
    "type": "ref text",
    "submit": "ref",
    "press": "key ref",
    "hover": "ref",
    "scroll": "ref pages",
    "activate": "ref text",
    "wait_for": "text selector gone timeout_ms",
    "settle": "max_ms max_iters",
    "eval": "code",
    "back": "resubmit",
    "forward": "resubmit",
    "reload": "exec_scripts resubmit",
    "query_debug": "selector limit",
    "query_text": "text selector exact limit include_hidden",
    "find_text": "text selector exact limit include_hidden context_chars",
    "text_around": "ref text selector context_chars",
    "text": "selector",
    "text_main": "include_hidden",
    "text_clean": "selector max_chars include_hidden",
    "extract": "strategy",
    "extract_table": "selector include_hidden",
    "table_to_json": "selector include_hidden",
    "extract_list": "item_selector fields limit",
    "extract_cards": "selector kind limit",
    "page_model": "goal types limit",
    "route_discover": "goal limit",
    "discover": "url goal exec_scripts same_origin include_network limit debug",
    "network_stores": "limit host nav_id",
    "network_extract": "query types host nav_id limit",
    "download": "url ref path",
    "cookies_set": "cookies url",
    "state_export": "path",
    "state_import": "path state",
    "report_outcome": "navigation_id success quality error task_id task_class",
    "help": "topic",
}


class ReleasedOrder(unittest.TestCase):
    def test_new_parameters_come_after_the_released_ones(self):
        for tools in (Tools, AsyncTools):
            for name, released in RELEASED.items():
                now = list(inspect.signature(getattr(tools, name)).parameters)[1:]
                with self.subTest(name):
                    self.assertEqual(now[: len(released.split())], released.split())
