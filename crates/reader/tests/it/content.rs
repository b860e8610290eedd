//! Main content.

use unbrowser_reader::content::{clean_text, main_text};

use crate::{Loaded, prose};

fn main(html: &str) -> String {
    main_text(&Loaded::html(html).page())
}

#[test]
fn a_simple_page_keeps_all_but_its_furniture() {
    assert_eq!(
        main("<nav><a href=/>Home</a></nav><main><h1>Hours</h1><p>Daily.</main><footer>Print</footer>"),
        "Hours Daily."
    );
    assert_eq!(main("<aside>Clips</aside><form><h1>Dam</h1><dl><dt>Cost<dd>4m</dl></form>"), "Dam Cost 4m");
    assert_eq!(main("<header><h1>Todos</h1></header><p>Milk<div class=cookie-bar>OK</div>"), "Todos Milk");
    assert_eq!(
        main("<article><header><a href=/me>Ann</a></header>Hi<footer>May</footer></article>"),
        "Ann Hi May"
    );
}

#[test]
fn a_page_of_nothing_but_furniture_keeps_it() {
    assert_eq!(main("<nav><a href=/a>One</a><a href=/b>Two</a></nav>"), "One Two");
    assert_eq!(main("<main></main><p>Outside"), "Outside");
    assert_eq!(main(""), "");
}

#[test]
fn a_long_listing_keeps_its_last_row() {
    let rows: String = (0..3000).map(|n| format!("<tr><td>{n}.<td><a href=/{n}>Story {n}</a>")).collect();
    assert!(main(&format!("<h1>News</h1><table>{rows}</table>")).ends_with("2999. Story 2999"));
}

#[test]
fn clean_text_of_an_element_drops_the_furniture_within() {
    let page = Loaded::html(&format!(
        "<aside id=x>Note<nav>Menu</nav><p hidden>no</aside><main>{}</main>",
        prose(3)
    ));
    assert_eq!(clean_text(&page.page(), Some(page.id("x"))), "Note");
}

/// A page with enough of a template around `content` that the model, not the landmarks, reads it.
pub fn in_site(content: &str) -> Loaded {
    let links = |class: &str| -> String {
        let link = |name| format!("<li><a class={class} href=/{class}/{name}>{name}</a>");
        ["Home", "About", "Careers", "Contact", "Help", "Press", "Privacy", "Terms"].map(link).concat()
    };
    let (top, side, end) = (links("top"), links("side"), links("end"));
    Loaded::html(&format!(
        "<title>Harbour wall</title><header><p>Harbour Times<div>Sign in</div><nav><ul>{top}</ul></nav></header>
         <main><h1>Harbour wall</h1>{content}</main>
         <aside><h3>Popular</h3><ul>{side}</ul><form><label>Join our newsletter</label></form></aside>
         <footer><h4>Company</h4><ul>{end}</ul><p>All rights reserved.<div>We use cookies.</div></footer>"
    ))
}

fn paragraphs(count: usize) -> String {
    (0..count).map(|n| format!("<p>Part {n} of the story. {}</p>", prose(4))).collect()
}

#[test]
fn an_article_loses_its_site_and_its_comments() {
    let comments =
        "<div class=comment><b class=author>Ann</b><p>Thanks, great post!</p><a href=#r>Reply</a></div>";
    let page = in_site(&format!(
        "<article>{}</article><section id=comments><h2>3 comments</h2>{}</section>",
        paragraphs(8),
        comments.repeat(3)
    ));
    let text = main_text(&page.page());
    assert!(text.contains("Part 0") && text.ends_with("stone by stone."), "{text}");
    assert!(!text.contains("Careers"), "{text}");
}

#[test]
fn read_keeps_the_table_that_a_short_text_introduces() {
    let rows: String =
        (0..90).map(|n| format!("<tr><td><a href=/team/{n}>Team {n}</a><td>{n}<td>{}", 90 - n)).collect();
    let markdown =
        in_site(&format!("<p>{}<table><tr><th>Team<th>Won<th>Lost{rows}</table>", prose(3))).read();
    assert!(markdown.contains("[Team 89](https://example.test/team/89) | 89 | 1 |"), "{markdown}");
}

#[test]
fn read_keeps_the_price_and_the_link_of_each_item() {
    let home = |n| {
        format!(
            "<li><p>Home {n}. {}<div class=stats><div>$52{n},000</div><div><a href=/{n}>{n} Quay St</a></div></div>",
            prose(12)
        )
    };
    let markdown = in_site(&format!("<ul>{}</ul>", (0..5).map(home).collect::<String>())).read();
    assert!(markdown.contains("$524,000") && markdown.contains("[4 Quay St]"), "{markdown}");
}

#[test]
fn read_keeps_the_price_of_a_product() {
    let markdown = in_site(&format!("{}<form class=cart><div>39,99 €</div></form>", paragraphs(8))).read();
    assert!(markdown.contains("39,99 €"), "{markdown}");
}

#[test]
fn read_has_no_heading_over_a_section_that_it_left_out() {
    let entries: String = (0..9).map(|n| format!("<li><a href=#part{n}>Go to {n}</a>")).collect();
    let page = in_site(&format!(
        "<h2>Contents</h2><nav class=toc><ul>{entries}</ul></nav><h2>History</h2>{}",
        paragraphs(8)
    ));
    let markdown = page.read();
    assert_eq!(markdown.contains("## Contents"), markdown.contains("Go to 0"), "{markdown}");
    assert!(markdown.contains("## History"), "{markdown}");
}

#[test]
fn facts_set_side_by_side_stay_apart() {
    let spans =
        |parts: &[&str]| parts.iter().map(|part| format!("<span class=a>{part}</span>")).collect::<String>();
    let page = Loaded::html(&spans(&["2026", "1h 54m", "R"]));
    for text in [page.text(), page.read(), main_text(&page.page())] {
        assert_eq!(text, "2026 1h 54m R");
    }
    for whole in [&["$", "19", "99"][..], &["10", "kg"], &["i", "Phone"], &["har", "bour"]] {
        assert_eq!(Loaded::html(&spans(whole)).text(), whole.concat());
    }
    assert_eq!(Loaded::html(&format!("<code>{}</code>", spans(&["utf", "8"]))).text(), "utf8");
}

#[test]
fn read_says_who_wrote_each_post() {
    let post = |n| {
        format!(
            "<div class='post bg{}'><dl class=postprofile><dt><a class=username href=/u/{n}>member{n}</a>
             <dd>Posts: 1{n}<dd>Joined: 2017</dl><div class=postbody>{}</div></div>",
            n % 2,
            paragraphs(6)
        )
    };
    let markdown = in_site(&(0..4).map(post).collect::<String>()).read();
    assert!((0..4).all(|n| markdown.contains(&format!("[member{n}]"))), "{markdown}");
}

#[test]
fn read_gives_no_price_without_the_name_of_its_item() {
    let item = |n| {
        format!(
            "<li><div class=nav-links><a href=/p/{n}>Camp stove</a></div><div class=price>$1{n}.00</div>
             <p>{}",
            prose(2)
        )
    };
    let markdown =
        in_site(&format!("{}<ul>{}</ul>", paragraphs(8), (0..6).map(item).collect::<String>())).read();
    for n in 0..6 {
        assert!(
            markdown.contains(&format!("/p/{n})")) && markdown.contains(&format!("$1{n}.00")),
            "{markdown}"
        );
    }
}
