"""Scripts that go for the native side: its stack, and the memory that the script heap does not count.

With 4 GiB of address space, each call must be answered and the session must go on.
"""

from harness import START, Case, Page

BIG = "const big = 'x'.repeat(1 << 24), kept = [];"
CHAIN = """const top = document.createElement('div'); let leaf = top;
    for (let i = 0; i < 20000; i++) leaf = leaf.appendChild(document.createElement('div'));
    leaf.append('deep');"""
NESTED = "let deep = []; for (let i = 0; i < 200000; i++) deep = [deep];"
SCRIPTS = {
    "large text nodes": BIG + "for (;;) document.body.append(big)",
    "large detached text nodes": BIG + "for (;;) kept.push(new Text(big))",
    "text that doubles": BIG + "const t = new Text(big); for (;;) t.appendData(t.data)",
    "large attributes": BIG + "for (let i = 0; ; i++) document.body.setAttribute('a' + i, big)",
    "large field values": BIG
    + "for (;;) kept.push(Object.assign(document.createElement('input'), { value: big }))",
    "clones of large text": BIG
    + "const b = document.body; b.append(big); for (;;) b.append(b.cloneNode(true))",
    "old values for an observer": BIG
    + """const t = new Text(big); new MutationObserver(() => {}).observe(t, { characterDataOldValue: true });
    for (;;) t.appendData('x')""",
    "large blobs": BIG + "for (;;) kept.push(new Blob([big]))",
    "large object URLs": BIG + "for (;;) URL.createObjectURL(new Blob([big]))",
    "large URLs": BIG + "for (;;) kept.push(new URL('http://a/' + big))",
    "large search parameters": BIG + "const p = new URLSearchParams(); for (;;) p.append('a', big)",
    "large event types": BIG + "for (;;) kept.push(new Event(big))",
    "large listener types": BIG + "for (let i = 0; ; i++) addEventListener(big + i, () => {})",
    "large request bodies": BIG + "for (;;) fetch('/', { method: 'POST', body: big })",
    "large data URLs": BIG + "for (;;) fetch('data:,' + big)",
    "large history entries": BIG + "for (let i = 0; ; i++) history.pushState(big + i, '', '#' + big)",
    "large rules": BIG + "const s = new CSSStyleSheet(); for (;;) s.insertRule(`a { content: '${big}' }`)",
    "large written text": BIG + "for (;;) document.write(big)",
    "large responses": "for (let i = 0; i < 400; i++) fetch('/large?' + i).then(r => (window[i] = r))",
    "many ranges": "const kept = []; for (;;) kept.push(new Range())",
    "many timers": "for (;;) setTimeout(() => {}, 1e9)",
    "many messages": "for (;;) postMessage('x', '*')",
    "a deep tree, copied and written": CHAIN
    + "top.cloneNode(true).isEqualNode(top); top.outerHTML; new XMLSerializer().serializeToString(top)",
    "a deep tree, styled and measured": CHAIN
    + "document.body.append(top); getComputedStyle(leaf).color; leaf.getBoundingClientRect(); top.innerText",
    "a deep tree, selected": CHAIN
    + "top.querySelector('div:has(div div) :not(p div)'); leaf.closest('p div')",
    "a deep tree, in a range": CHAIN
    + "const r = new Range(); r.setStart(leaf, 0); r.setEnd(top, 1); r.cloneContents(); r.extractContents()",
    "deep shadow roots": """let host = document.body;
    for (let i = 0; i < 30000; i++)
        host = host.attachShadow({ mode: 'open' }).appendChild(document.createElement('div'));
    host.click(); host.focus(); document.body.getHTML({ serializableShadowRoots: true })""",
    "deep drawings": """const svg = name => document.createElementNS('http://www.w3.org/2000/svg', name);
    let inner = document.body;
    for (let i = 0; i < 5000; i++) {
        inner = inner.appendChild(svg('svg')).appendChild(svg('foreignObject'));
        inner.setAttribute('overflow', 'visible') }
    inner.getBoundingClientRect(); inner.getBBox(); document.elementFromPoint(20, 60)""",
    "a deep selector": "document.querySelector(':is('.repeat(100000) + 'a' + ')'.repeat(100000))",
    "a long selector": "document.querySelector('* '.repeat(500000) + 'p')",
    "deep rules": """document.head.append(Object.assign(document.createElement('style'), {
    textContent: '@media all {'.repeat(100000) + 'p { & '.repeat(100000) }));
    getComputedStyle(document.body).color""",
    "a deep calculation": """document.body.style.width = 'calc('.repeat(100000) + '1px';
    document.body.offsetWidth; matchMedia('('.repeat(100000)).matches; CSS.supports('('.repeat(100000))""",
    "variables that double": """for (let i = 0; i < 60; i++)
    document.body.style.setProperty('--v' + i, i ? `var(--v${i - 1}) var(--v${i - 1})` : 'x');
    getComputedStyle(document.body).getPropertyValue('--v59')""",
    "a deep XPath": "document.evaluate('('.repeat(100000) + '1', document)",
    "a deep pattern": """const i = document.createElement('input');
    i.pattern = '('.repeat(100000); i.value = 'a'; i.checkValidity()""",
    "a deep value, cloned": NESTED + "structuredClone(deep)",
    "a deep value, as JSON": NESTED + "JSON.stringify(deep)",
    "a long chain, dropped": "let list = null; for (let i = 0; i < 2e6; i++) list = { list }; list = null",
    "a long chain of signals": """let s = AbortSignal.any([]);
    for (let i = 0; i < 1e5; i++) s = AbortSignal.any([s]); s = null""",
    "elements that make themselves": """customElements.define('x-a', class extends HTMLElement {
    connectedCallback() { this.innerHTML = '<x-a></x-a><x-a></x-a>' } });
    document.body.innerHTML = '<x-a>'""",
    "a script that writes itself": "document.write(document.currentScript.outerHTML)",
    "a decompression bomb": """const zeros = new ReadableStream({
    pull: c => c.enqueue(new Uint8Array(1 << 24)) });
    new Response(zeros.pipeThrough(new CompressionStream('gzip'))
        .pipeThrough(new DecompressionStream('gzip'))).blob()""",
}
SHORT = {"UNBROWSER_SCRIPT_EVAL_BUDGET_MS": "8000", "UNBROWSER_TIMEOUT_MS": "12000"}

CASES = [
    Case(
        "hostile",
        f"scripts: {name}",
        {
            START: f"<p>Before</p><script>{{ {source} }}</script>",
            "/large": Page(b"x" * (16 << 20), "text/plain"),
        },
        [
            ("limit_memory",),
            ("attempt", "navigate", {"url": "{site}" + START, "exec_scripts": True}),
            ("attempt", "snapshot", {"interactive": True}),
            ("open", "/next"),
            ("text", "h1", "Landed"),
        ],
        SHORT,
        timeout_s=30,
    )
    for name, source in SCRIPTS.items()
] + [
    Case(
        "hostile",
        "scripts: large event types from eval, which starts higher in the stack than a page's scripts",
        {START: "<p>Before</p><script>0</script>"},
        [
            ("limit_memory",),
            ("attempt", "navigate", {"url": "{site}" + START, "exec_scripts": True}),
            ("attempt", "eval", {"code": SCRIPTS["large event types"]}),
            ("open", "/next"),
            ("text", "h1", "Landed"),
        ],
        timeout_s=60,
    )
]
