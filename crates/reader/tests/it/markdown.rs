//! `read`.

use unbrowser_reader::content::main_text;
use unbrowser_reader::markdown::{ReadError, Request};

use crate::{Loaded, read};

#[track_caller]
fn check(html: &str, markdown: &str) {
    assert_eq!(Loaded::html(html).read(), markdown);
}

#[test]
fn the_title_is_kept() {
    check("<title>Tab</title><p>Text", "# Tab\n\nText");
    check("<title>Tab</title><h1>Own <a href=#own>title</a></h1><p>Text", "# Own title\n\nText");
}

#[test]
fn lists_nest_and_count() {
    check(
        "<ol start=9><li>a<ul><li>b<li><p>c<p>d</ul><li>e</ol><blockquote><p>f<br>g<ul><li>h</ul></blockquote>",
        "9. a\n   - b\n   - c\n\n     d\n10. e\n\n> f  \n> g\n>\n> - h",
    );
    check("<ol reversed><li>a<li>b</ol>", "2. a\n1. b");
}

#[test]
fn marks_hug_their_words() {
    check("a<b> b </b><b></b><i>c</i><i>d</i> <s>$9</s> 10<sup>3</sup>", "a **b** *cd* ~~$9~~ 10^3");
}

#[test]
fn links_and_images_are_absolute_and_hold_no_data() {
    check(
        "<a href='../a (1)'>x</a> <a href=javascript:go()>y</a>",
        "[x](https://example.test/a%20%281%29) y",
    );
    check(
        "<img src=/c.png alt='A [cat]'><img src=/spacer.gif>",
        "![A \\[cat\\]](https://example.test/c.png)",
    );
    check("<img src='data:image/png;base64,AA' alt=Dot>", "[image: Dot]");
    check("<a href=/p><h3>Kettle</h3><p>Boils.</p></a>", "### [Kettle](https://example.test/p)\n\nBoils.");
    check("<iframe src=/cal title=Dates></iframe>", "[frame: Dates](https://example.test/cal)");
}

#[test]
fn galleries_and_thumbnails_are_brief() {
    check("<img src=/1 alt=Watch><img src=/2 alt=Watch>", "![Watch](https://example.test/1)");
    check("<a href=/p><img src=/thumb.png alt=Kettle></a>", "[[image: Kettle]](https://example.test/p)");
}

#[test]
fn code_keeps_its_lines_and_language() {
    check(
        "<pre><code class=language-rust>let a = \"```\";\n  b</code></pre>",
        "````rust\nlet a = \"```\";\n  b\n````",
    );
    check("<pre><div><span class=ln>1</span>a</div><div>b</div></pre>", "```\na\nb\n```");
    check("Use <code>a*`b`</code>.", "Use `` a*`b` ``.");
}

#[test]
fn page_text_stays_text() {
    check(
        "<p># a<p>1. b<p>- c<p>&gt; d<p>x<br>===<p>---",
        "\\# a\n\n1\\. b\n\n\\- c\n\n\\> d\n\nx  \n\\===\n\n\\---",
    );
    check(
        "[a](b) *c* _d_ snake_case &lt;i&gt; &amp;amp; R&amp;D `e` \u{1b}[2J",
        "\\[a\\](b) \\*c\\* \\_d\\_ snake_case \\<i> \\&amp; R&D \\`e\\` \\[2J",
    );
    check("Hi!<a href=/x>y</a>", "Hi\\![y](https://example.test/x)");
}

#[test]
fn hidden_parts_are_marked() {
    check(
        "<details><summary>Dogs?</summary><p>Yes.</p> <p>On a lead.</p></details><p>End",
        "**Dogs?**\n\n[collapsed]\n\nYes.\n\nOn a lead.\n\n[/collapsed]\n\nEnd",
    );
    let page = Loaded::html("<p>a</p><p id=x hidden>b</p>");
    let with_hidden = read(&page.page().including_hidden(true), &Request::default());
    assert_eq!(with_hidden.unwrap(), "a\n\n[hidden]\n\nb\n\n[/hidden]");
    let options = Request { root: Some(page.id("x")), ..Request::default() };
    assert!(matches!(read(&page.page(), &options), Err(ReadError::Hidden)));
}

#[test]
fn sections_are_listed_and_read() {
    let page = Loaded::html(
        "<h1>Guide</h1><h2>Set up</h2><pre># no</pre><h3>Set keys</h3>k<h2>Use</h2>u<footer><h2>Legal</h2>l</footer>",
    );
    let section =
        |name: &str| read(&page.page(), &Request { section: Some(name.into()), ..Request::default() });
    assert_eq!(
        read(&page.page(), &Request { outline: true, ..Request::default() }).unwrap(),
        "1. # Guide (60 characters)\n2. ## Set up (40 characters)\n3. ### Set keys (15 characters)\n4. ## Use (9 characters)"
    );
    assert_eq!(section("set UP").unwrap(), "## Set up\n\n```\n# no\n```\n\n### Set keys\n\nk");
    assert_eq!(section("4").unwrap(), "## Use\n\nu");
    assert_eq!(section("Legal").unwrap(), "## Legal\n\nl");
    assert!(section("set").unwrap_err().to_string().ends_with("2. Set up; 3. Set keys"));
    assert!(matches!(section("zebra"), Err(ReadError::NoSuchSection { .. })));
}

#[test]
fn text_bodies_come_as_they_are() {
    for (kind, body) in [("application/json", "{\"a\":  \"*b*\"}"), ("text/markdown", "# A\r\n\r\n*b*\r\n")] {
        let page = Loaded::typed(kind, body);
        assert_eq!((page.read().as_str(), main_text(&page.page()).as_str()), (body, body));
    }
}

#[test]
fn lines_may_end_in_a_bare_carriage_return() {
    assert_eq!(Loaded::typed("text/plain", "a\rb").read(), "a\nb");
}

#[test]
fn a_cell_loses_the_mark_of_a_heading_and_no_other_hash() {
    check(
        "<table><tr><th><h3>Issue</h3><th>Colour<tr><td>#12<td>#fff</table>",
        "| Issue | Colour |\n| --- | --- |\n| #12 | #fff |",
    );
}

#[test]
fn feeds_are_read_by_entry() {
    let rss = Loaded::typed(
        "application/rss+xml",
        "<rss><channel><title>News</title><item><title>a &lt; b</title><link>/1</link><pubDate>May</pubDate>\
         <description><![CDATA[<h1>Top</h1><p>Some <b>text</b>]]></description></item></channel></rss>",
    );
    assert_eq!(
        rss.read(),
        "# News\n\n## [a \\< b](https://example.test/1)\n\nMay\n\n### Top\n\nSome **text**"
    );
    assert_eq!(main_text(&rss.page()), "News a < b Top Some text");
    let atom = Loaded::typed(
        "application/atom+xml",
        "<feed xmlns='http://www.w3.org/2005/Atom'><title>Log</title><entry><title>One</title>\
         <link rel='edit' href='/e'/><link href='/1'/><summary>x &lt;y&gt;</summary></entry></feed>",
    );
    assert_eq!(atom.read(), "# Log\n\n## [One](https://example.test/1)\n\nx \\<y>");
}

#[test]
fn other_xml_is_a_nested_list() {
    let page = Loaded::typed("text/xml", "<stock><bolt size='4'>10</bolt><nut>25</nut></stock>");
    assert_eq!(page.read(), "- stock\n  - bolt size=\"4\": 10\n  - nut: 25");
    assert_eq!(main_text(&page.page()), "10 25");
}

#[test]
fn every_choice_of_a_select_is_read() {
    let page =
        Loaded::html("<p>Days <select multiple><option selected>Mon<option>Tue<option selected>Wed</select>");
    assert!(page.read().contains("[selected: Mon, Wed]"), "{}", page.read());
}
