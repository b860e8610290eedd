"""The shapes of results, as type hints for the dictionaries that the tools return."""

from __future__ import annotations

from typing import Any, TypedDict

Object = dict[str, Any]


class Element(TypedDict):
    ref: str
    tag: str
    attrs: dict[str, str]
    text: str


class Match(Element):
    text_chars: int
    text_truncated: bool


class TextMatch(Element):
    before: str
    match: str
    after: str


class TextAround(TypedDict):
    ref: str | None
    before: str
    match: str
    after: str
    text: str


class QueryDebug(TypedDict):
    selector: str
    valid_selector: bool
    error: str | None
    matched_count: int
    sample_count: int
    samples: list[Match]
    hints: list[str]
    dom_summary: dict[str, int]
    selector_hints: Object


class Heading(TypedDict):
    level: int
    text: str
    ref: str
    chrome: bool


class Form(TypedDict):
    ref: str
    action: str
    method: str
    fields: int
    controls: list[Object]
    submit_candidates: list[Object]
    query_preview: Object | None


class Interactives(TypedDict):
    links: int
    buttons: int
    link_samples: list[Object]
    button_samples: list[Object]
    inputs: list[Object]
    forms: list[Form]


class BlockMap(TypedDict, total=False):
    blockmap_version: int
    title: str
    structure: list[Object]
    headings: list[Heading]
    interactives: Interactives
    selectors: dict[str, int]
    density: Object
    ascii: str


class NextTool(TypedDict):
    tool: str
    when: str
    confidence: float


class MicroHint(TypedDict, total=False):
    tool: str
    params: Object
    selector: str
    reason: str


class Escalation(TypedDict):
    reason: str
    category: str
    severity: str
    retryable: bool
    confidence: float
    evidence: Object
    hint: str
    next_tools: list[NextTool]
    options: list[Object]


class Extract(TypedDict, total=False):
    strategy: str
    confidence: float
    data: Any
    hint: str
    tried: list[Object]
    all_hits: list[Object]
    primary_truncated: Object
    truncated: bool
    size_bytes: int


class Nav(TypedDict, total=False):
    status: int
    url: str
    bytes: int
    navigation_id: str
    engine: str
    headers: dict[str, str]
    blockmap: BlockMap
    escalation: Escalation | None
    next_tools: list[NextTool]
    avoid: list[dict[str, str]]
    micro_hint: MicroHint
    tool_recommendations: list[str]
    challenge: Object | None
    rate_limit: Object | None
    browser_route: Object | None
    refresh: Object
    refused: list[str]
    frames: list[Object]
    extract: Extract | None
    scripts: Object | None
    network_stores: Object


class Changes(TypedDict, total=False):
    summary: str
    changed: bool
    url: str
    tab: str
    file: str
    appeared: list[str]
    vanished: list[str]
    controls: list[str]
    requests: list[str]
    dialogs: list[Object]
    validation: list[dict[str, str]]
    problems: list[str]


class Receipt(Nav, total=False):
    """What an action did. It has the fields of `Nav` only when it loaded a page."""

    ok: bool
    error: str
    changes: Changes
    ref: str
    tag: str
    value: str
    checked: bool | None
    follow: None
    filled: int
    submit: str
    warnings: list[str]


class Tab(TypedDict):
    tab: str
    url: str
    title: str
    current: bool


class Tabs(TypedDict):
    tabs: list[Tab]


class LogLine(TypedDict):
    kind: str
    text: str


class Activation(TypedDict, total=False):
    ok: bool
    classification: str
    reason: str
    requested: Object
    target: Object
    click: Receipt
    changes: Changes
    settle: Settled
    signals: Object
    before: Object
    after: Object


class Settled(TypedDict):
    timed_out: bool
    reason: str
    elapsed_ms: int
    iters: int
    timers_fired: int
    microtasks_run: int
    fetches_resolved: int
    pending_timers: int
    pending_fetches: int
    pending_microtasks: bool


class Table(TypedDict):
    headers: list[str]
    rows: list[dict[str, str]]
    row_count: int


class Card(TypedDict):
    title: str
    url: str | None
    price: str | None
    availability: str | None
    condition: str | None
    snippet: str | None
    image_alt: str | None
    meta: list[str]
    score: float


class PageModel(TypedDict):
    url: str
    title: str
    goal: str | None
    objects: list[Object]
    actions: list[Object]
    network_objects: list[Object]
    limitations: list[Object]
    summary: Object


class Routes(TypedDict):
    url: str
    title: str
    goal: str | None
    routes: list[Object]
    forms: list[Object]
    inferred_urls: list[Object]
    summary: dict[str, int]


class Capture(TypedDict):
    capture_id: int
    navigation_id: str
    url: str
    method: str
    status: int
    content_type: str
    kind: str
    body_preview: str
    body_bytes: int
    body_truncated: bool
    captured_at_ms: int
    score: float


class Discovery(TypedDict):
    url: str
    title: str
    status: int
    goal: str | None
    navigation_id: str | None
    routes: list[Object]
    forms: list[Object]
    api_endpoints: list[Object]
    network_sources: list[Capture]
    escalations: list[Object]
    errors: list[Any]
    summary: dict[str, int]
    navigate_summary: Object | None


class NetworkObjects(TypedDict):
    query: str | None
    host: str | None
    nav_id: str | None
    capture_count: int
    object_count: int
    objects: list[Object]
    errors: list[Any]


class Bundle(Nav, total=False):
    content: str
    content_chars_left: int
    cards: list[Card]
    discover: Discovery
    page_model: PageModel
    raw: Object


class DocumentLink(TypedDict):
    text: str
    url: str


class Document(TypedDict):
    url: str
    status: int
    title: str | None
    author: str | None
    published: str | None
    modified: str | None
    language: str | None
    canonical: str | None
    description: str | None
    site: str | None
    content: str
    links: list[DocumentLink]
    escalation: Escalation | None


class SearchResult(TypedDict):
    title: str
    url: str
    snippet: str
    display_url: str


class Done(TypedDict):
    ok: bool


class CookiesAdded(TypedDict):
    added: int


class Cookie(TypedDict, total=False):
    name: str
    value: str
    domain: str
    path: str
    secure: bool
    http_only: bool
    host_only: bool
    expires: int
    same_site: str
    partition_key: dict[str, Any]


class State(TypedDict, total=False):
    """A Playwright storageState, or counts when the state went to or came from elsewhere."""

    ok: bool
    path: str
    cookies: Any
    origins: Any
    skipped: str


class Screenshot(TypedDict):
    ok: bool
    path: str
    bytes: int
    width: int
    height: int


class Download(TypedDict):
    ok: bool
    path: str
    bytes: int
    url: str
    status: int
    content_type: str | None
