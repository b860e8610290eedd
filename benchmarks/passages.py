#!/usr/bin/env python3
"""Ask `read` questions about one long page, and count the short replies that hold the answer.

Each FILE is in SQuAD's format, such as XQuAD's, and becomes one page with a section for each article. A reply
counts if it has at most 2,000 characters and holds the answer where it stands in the text.
`--baseline` scores plain BM25 over the paragraphs instead. The last line holds the figures as JSON.
"""

import argparse
import html
import json
import math
import re
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from harness import Page, Site, Stdio, clean_env, executable

MAX_CHARS = 2000
CONTEXT_CHARS = 12
UNSPACED = r"[\u0e00-\u0e7f\u3040-\u9fff]+"


def page(articles: list[Any], language: str) -> Page:
    sections = "".join(
        f"<h2 id=s{number}>{html.escape(article['title'].replace('_', ' '))}</h2>"
        + "".join(f"<p>{html.escape(paragraph['context'])}</p>" for paragraph in article["paragraphs"])
        for number, article in enumerate(articles)
    )
    return Page(
        f"<!doctype html><html lang={language}><title>Notes</title><main><h1>Notes</h1>{sections}</main>"
    )


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def questions(articles: list[Any]) -> Iterator[tuple[str, list[str]]]:
    """Each question, with its answer joined to what comes before it, and to what comes after."""
    for paragraph in (paragraph for article in articles for paragraph in article["paragraphs"]):
        for asked in paragraph["qas"]:
            text, start = asked["answers"][0]["text"], asked["answers"][0]["answer_start"]
            before, after = paragraph["context"][:start], paragraph["context"][start + len(text) :]
            sides = [
                letters(before)[-CONTEXT_CHARS:] + letters(text),
                letters(text) + letters(after)[:CONTEXT_CHARS],
            ]
            yield asked["question"], [side for side in sides if side != letters(text)] or sides


def terms(text: str) -> list[str]:
    pairs = [run[n : n + 2] for run in re.findall(UNSPACED, text) for n in range(len(run))]
    return pairs + re.findall(r"[\w\u0900-\u097f]+", re.sub(UNSPACED, " ", text.lower()))


def bm25(articles: list[Any]) -> Callable[[str], str]:
    texts = [paragraph["context"] for article in articles for paragraph in article["paragraphs"]]
    counts = [Counter(terms(text)) for text in texts]
    holding = Counter(term for count in counts for term in count)
    mean = statistics.mean(count.total() for count in counts)

    def score(count: Counter[str], wanted: set[str]) -> float:
        length = 1.2 * (0.25 + 0.75 * count.total() / mean)
        rarity = {term: math.log(len(texts) / holding[term]) for term in wanted & count.keys()}
        return sum(weight * count[term] / (count[term] + length) for term, weight in rarity.items())

    def answer(question: str) -> str:
        wanted = set(terms(question))
        best = sorted(range(len(texts)), key=lambda n: -score(counts[n], wanted))
        return "\n".join(texts[n] for n in best[:10])[:MAX_CHARS]

    return answer


def share(articles: list[Any], answer: Callable[[str], str], every: int) -> float:
    asked = list(questions(articles))[::every]
    replies = ((answer(question), places) for question, places in asked)
    found = sum(
        len(reply) <= MAX_CHARS and any(p in letters(reply) for p in places) for reply, places in replies
    )
    return round(found / len(asked), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=executable)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="named like xquad.de.json")
    parser.add_argument("--every", type=int, default=2, metavar="N", help="every Nth question")
    parser.add_argument("--baseline", action="store_true")
    options = parser.parse_args()
    figures = {}
    for file in options.files:
        articles, language = json.loads(file.read_bytes())["data"], file.stem.split(".")[-1]
        if options.baseline:
            figures[language] = share(articles, bm25(articles), options.every)
            continue
        with (
            Site({"/": page(articles, language)}) as site,
            tempfile.TemporaryDirectory() as home,
            Stdio([options.binary], clean_env(home)) as rpc,
        ):
            rpc("navigate", url=site.url("/"))
            figures[language] = share(articles, lambda question: rpc("read", query=question), options.every)
    print(json.dumps(figures | {"mean": round(statistics.mean(figures.values()), 3)}))


if __name__ == "__main__":
    main()
