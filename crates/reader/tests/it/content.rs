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
