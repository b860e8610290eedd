//! What documentation is made of: code, footnotes, warnings, entries and their anchors.

use unbrowser_reader::markdown::{Extras, Request, reading};
use unbrowser_reader::table::extract_table;

use crate::{Loaded, prose};

#[track_caller]
fn check(html: &str, markdown: &str) {
    assert_eq!(Loaded::html(html).read(), markdown);
}

fn section(page: &Loaded, name: &str) -> String {
    reading(&page.page(), &Request { section: Some(name.into()), ..Request::default() }).unwrap().text
}

#[test]
fn highlighted_code_is_as_it_was_written() {
    for html in [
        "<pre class=python><span class=line>if a:</span><span class=line></span><span class=line>  b</span></pre>",
        "<pre data-lang=python><span class=line>if a:</span>\n<span class=line></span>\n<span class=line>  b</span></pre>",
        "<pre><code class=language-python><i style=user-select:none>1</i>if a:\n<i style=user-select:none>2</i>\n  b</code></pre>",
        "<div class=highlight-python><table><tr><td class=linenos><pre>1\n2\n3</pre><td><pre>if a:\n\n  b</pre></table></div>",
        "<table data-lang=python><tr><td class=blob-num>1<td class=blob-code>if a:<tr><td class=blob-num>2<td>\
         <tr><td class=blob-num>3<td>&nbsp;&nbsp;b</table>",
        "<div class='fragment python'><div class=line>if a:</div>\n<div class=line></div>\n<div class=line>  b</div></div>",
        "<code class=python style=white-space:pre>if a:\n\n  b</code>",
        "<div class=python style='white-space:pre;font-family:monospace'>if a:\n\n  b</div>",
    ] {
        assert_eq!(Loaded::html(html).read(), "```python\nif a:\n\n  b\n```", "{html}");
    }
    check("<pre><span class=m>1</span>\n<span class=m>2</span></pre>", "```\n1\n2\n```");
    check("<div><div class=line>Full fathom five</div></div>", "Full fathom five");
}

#[test]
fn footnotes_are_footnotes() {
    for html in [
        "<p>High.<sup><a href=#n id=r>1</a></sup><ol><li id=n>Twice. <a href=#r>↩</a></ol>",
        "<p>High.<a href=#n class=footnote><sup id=r>[1]</sup></a><div id=n><p><a href=#r><sup>[1] </sup></a> Twice.</div>",
        "<p>High.<a href=#n role=doc-noteref>[1]</a><aside id=n><span class=label>[1]</span><p>Twice.</aside>",
        "<p>High.<a href=page#n class=footnote-reference>1</a><dl><dt id=n>1<dd>Twice.</dl>",
        "<p>High.<sup><a href=#n>1</a></sup><p><a name=n></a>1. Twice.",
    ] {
        assert_eq!(Loaded::html(html).read(), "High.[^1]\n\n[^1]: Twice.", "{html}");
    }
}

#[test]
fn a_section_brings_its_footnotes() {
    let page = Loaded::html("<h2>A</h2>a<sup><a href=#n>1</a></sup><h2>Notes</h2><p id=n>Twice.");
    assert_eq!(section(&page, "A"), "## A\n\na[^1]\n\n[^1]: Twice.");
}

#[test]
fn warnings_and_definitions_end_visibly() {
    check(
        "<div class='admonition warning'><p class=admonition-title>Warning<p>Soft.</div><dl><dt>f<dd><p>a<p>b</dl>c",
        "> **Warning**\n>\n> Soft.\n\n**f**\n\n: a\n\n  b\n\nc",
    );
}

const API: &str = "<section id=api><h1>API<a href=#api>¶</a></h1><p>Intro <a id=here></a>text<p>More
    <dl><dt class=sig id=tide.high>high(<em>*days</em>)<a class=headerlink href=#tide.high>¶</a><dd>In metres.
    <dl><dt id=inner>inner<dd>Deep.</dl><dt id=low>low<dd>In feet.</dl><div id=box>Boxed</div>
    <h2><a name='caf é'></a>Café</h2><table><tr><th>k<tr id=row><td>v</table></section>";

#[test]
fn an_anchor_reads_its_part() {
    let page = Loaded::html(API);
    assert_eq!(section(&page, "#tide.high"), "`high(*days)`\n\n: In metres.\n\n  **inner**\n\n  : Deep.");
    assert_eq!(section(&page, "#inner"), "**inner**\n\n: Deep.");
    assert_eq!(section(&page, "#box"), "Boxed");
    assert_eq!(section(&page, "#row"), "| k |\n| --- |\n| v |");
    assert!(section(&page, "#caf%20é").starts_with("## Café\n\n|"));
    assert!(
        section(&page, "#here").starts_with("Intro text\n\nMore")
            && section(&page, "#here").ends_with("Boxed")
    );
    assert_eq!(
        section(&Loaded::typed("text/markdown", "# A\n## Set up\nx\n## B"), "#set-up"),
        "## Set up\nx"
    );
}

#[test]
fn the_outline_gives_anchors() {
    let outline =
        reading(&Loaded::html(API).page(), &Request { outline: true, ..Request::default() }).unwrap().text;
    let ends: Vec<_> = outline.lines().map(|line| line.rsplit(") ").next().unwrap()).collect();
    assert_eq!(ends, ["#api", "   #tide.high #inner #low", "#caf%20é"]);
}

#[test]
fn addresses_and_notes_can_be_left_out() {
    let page = Loaded::html(
        "<a href=/p>Plan</a> <img src=/m alt=Map><details><summary>Q</summary>A <a href=/p>again</a></details>",
    );
    let bare = reading(&page.page(), &Request { extras: Extras::NONE, ..Request::default() }).unwrap();
    assert_eq!(bare.text, "Plan [image: Map]\n\n**Q**\n\nA again");
    let links: Vec<_> = bare.links(&page.page()).into_iter().map(|link| (link.text, link.url)).collect();
    assert_eq!(links, [("Plan".to_owned(), "https://example.test/p".to_owned())]);
}

#[test]
fn a_lazy_image_has_its_real_address() {
    for html in [
        "<img alt=Bay srcset='/s.png 400w,/w_8,h_6.png 800w'>",
        "<picture><source srcset=/w_8,h_6.png><img alt=Bay></picture>",
        "<img alt=Bay src=/blank.gif><noscript><img alt=Bay src=/w_8,h_6.png></noscript>",
    ] {
        assert_eq!(Loaded::html(html).read(), "![Bay](https://example.test/w_8,h_6.png)", "{html}");
    }
}

const BAR: &str = "<table><tr><th colspan=2>Tides<tr><td><a href=a>Prev</a><td><a href=b>Next</a></table>";

#[test]
fn bars_and_consent_are_left_out() {
    let consent = "<div role=dialog><p>We use cookies.</p><button>Accept all</button></div>";
    let line =
        "<p>Next: <a rel=next href=b>Pilots and tugs</a>, Previous: <a rel=prev href=a>Quays and berths</a>";
    check(&format!("<title>Tides</title>{BAR}{line}<h2>Tides</h2><p>High.{consent}"), "## Tides\n\nHigh.");
    let page = Loaded::html(&format!("{BAR}<table><tr><th>Port<tr><td>Oban</table>"));
    assert_eq!(extract_table(&page.page(), None).unwrap().headers, ["Port"]);
}

#[test]
fn code_tables_notes_and_see_also_are_never_dropped() {
    let page = crate::content::in_site(&format!(
        "<p>{0}<p>Run:<pre>ls</pre><p>{0}<form><table><thead><tr><th><a href=?o=1>User</a><tbody><tr><td><a href=/1>ann</a>
         </table></form><aside class=footnote>[1] Rarely.</aside><h2>See also</h2><ul><li><a href=/m>Mooring</a></ul>",
        prose(30)
    ));
    let markdown = page.read();
    for part in ["Run:\n\n```\nls\n```", "| [ann]", "Rarely.", "## See also\n\n- [Mooring]"] {
        assert!(markdown.contains(part), "{part} in {markdown}");
    }
    assert!(!markdown.contains("Careers"), "{markdown}");
}

#[test]
fn a_teaser_points_to_the_whole_article() {
    let data = format!(
        r#"<script type=application/ld+json>{{"@type":"Article","articleBody":"{}"}}</script>"#,
        prose(20)
    );
    assert!(Loaded::html(&format!("{data}<p>{}", prose(1))).read().ends_with("`extract` gives it.]"));
    assert!(Loaded::html(&format!("{data}<p>{}", prose(20))).read().ends_with("stone."));
}
