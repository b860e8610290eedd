"""Signs in and scrapes with scrapy-playwright: scrapy_spider.py ENDPOINT SHOP"""

import json
import sys
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy_playwright.page import PageMethod

endpoint, shop = sys.argv[1:]


class Stock(Spider):
    name = "stock"

    async def start(self) -> AsyncIterator[Any]:
        steps = [
            PageMethod("fill", "[name=user]", "ada"),
            PageMethod("fill", "[name=password]", "sesame"),
            PageMethod("click", "button"),
            PageMethod("click", "#more"),
            PageMethod("wait_for_selector", "li:nth-child(4)"),
        ]
        yield Request(shop, meta={"playwright": True, "playwright_page_methods": steps})

    def parse(self, response: Any) -> None:
        print(json.dumps(response.css("li::text").getall()))


process = CrawlerProcess(
    {
        "DOWNLOAD_HANDLERS": {"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"},
        "PLAYWRIGHT_CDP_URL": endpoint,
        "TELNETCONSOLE_ENABLED": False,
        "LOG_LEVEL": "WARNING",
    }
)
process.crawl(Stock)
process.start()
