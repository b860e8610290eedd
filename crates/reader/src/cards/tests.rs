//! Listings of several builds, and pages that have none.

use super::*;
use crate::shared::testing::{selector, with_page};

const ALL: CardOptions = CardOptions { selector: None, kind: None, limit: 50 };

/// The template three times, with `#` as 1, 2 and 3.
fn thrice(template: &str) -> String {
    ["1", "2", "3"].map(|n| template.replace('#', n)).concat()
}

fn cards(html: &str) -> Vec<Card> {
    with_page(html, |page| extract_cards(page, ALL))
}

fn titles(cards: &[Card]) -> Vec<&str> {
    cards.iter().map(|card| card.title.as_str()).collect()
}

#[test]
fn a_product_has_all_its_fields() {
    let cards = cards(&thrice(
        "<div><img alt='Photo #'><h3><a href=/p/#>Kettle #</a></h3><p><del>59,00 €</del> <b>#9,90 €</b>
         <p>A sturdy kettle for daily use, worth $5 million to us.<p>Not in stock<p>Used - good</p>
         <button>Add to cart</button></div>",
    ));
    let card = &cards[1];
    assert_eq!((cards.len(), card.url.as_deref()), (3, Some("https://site.test/p/2")));
    assert_eq!((card.price.as_deref(), card.image_alt.as_deref()), (Some("29,90 €"), Some("Photo 2")));
    assert_eq!((card.availability, card.condition), (Some("out_of_stock"), Some("used")));
    assert!(card.snippet.as_ref().unwrap().starts_with("A sturdy"));
    assert_eq!(card.meta, ["Not in stock", "Used - good"]);
}

#[test]
fn raised_cents_are_not_read_as_hundreds() {
    let cards = cards(&thrice("<a href=/#><div>Walnut chair #</div><div>$1#<sup>99</sup></div></a>"));
    assert_eq!((cards[0].title.as_str(), cards[0].price.as_deref()), ("Walnut chair 1", Some("$11.99")));
}

#[test]
fn rows_of_a_grid_are_not_cards() {
    let row = |r: &str| {
        format!(
            "<div class=row>{}</div>",
            thrice(&format!("<div><h3><a href=/{r}#>{r}#</a></h3><img></div>"))
        )
    };
    assert_eq!(titles(&cards(&(row("a") + &row("b")))), ["a1", "a2", "a3", "b1", "b2", "b3"]);
}

#[test]
fn a_badge_is_no_title_and_a_card_need_not_lead_anywhere() {
    let desks = thrice("<a href=/oak-desk-#><div>Three free gifts</div><div>Oak desk #</div><img></a>");
    assert_eq!(cards(&desks)[0].title, "Oak desk 1");
    let people = cards(&thrice("<div class=card><h3>Person #</h3><p>Head of department</div>"));
    assert_eq!((people.len(), &people[0].url), (3, &None));
}

#[test]
fn a_post_is_titled_by_its_author_and_not_by_its_toolbar() {
    let posts = thrice(
        "<div><p>Post # goes on for long enough to be a description.</p>
         <div><a href=/edit/#>Bearbeiten</a></div><div><a href=/users/#>User #</a></div></div>",
    );
    assert_eq!(titles(&cards(&posts)), ["User 1", "User 2", "User 3"]);
}

#[test]
fn facts_set_side_by_side_stay_apart() {
    let homes = thrice(
        "<div><h3><a href=/#>Home #</a></h3><span class=a>4 beds</span><span class=b># baths</span></div>",
    );
    assert_eq!(cards(&homes)[1].meta, ["4 beds 2 baths"]);
}

#[test]
fn one_result_is_a_listing_too() {
    let found = cards("<div class=result><h3><a href=/1>Refurbished phone</a></h3><b>$90</b></div>");
    assert_eq!((titles(&found), found[0].condition), (vec!["Refurbished phone"], Some("refurbished")));
}

#[test]
fn menus_sections_and_prose_are_not_cards() {
    let menu = thrice("<li><a href=/#>Section #</a>");
    let sections = thrice(
        "<section><h2>Part #</h2><p>It cost $5 million, as <a href=/#>a report</a> said at some length.</section>",
    );
    let teasers = thrice("<div><h3><a href=/t#>Teaser #</a></h3></div>");
    assert!(cards(&format!("<ul>{menu}</ul>{sections}<aside>{teasers}</aside>")).is_empty());
}

#[test]
fn a_selector_names_cards_or_their_place_and_a_kind_ranks_them() {
    let posts = thrice(
        "<article><h2><a href=/n/#>News #</a></h2><img><p>Something long enough to be a description.</article>",
    );
    let goods = thrice("<li><a href=/g/#>Thing #</a> <b>£#</b>");
    with_page(&format!("<div>{posts}</div><ul>{goods}</ul><p class=one>Lone offer"), |page| {
        let first = |options| extract_cards(page, options).remove(0).title;
        assert_eq!(first(ALL), "News 1");
        assert_eq!(first(CardOptions { kind: Some("product"), ..ALL }), "Thing 1");
        for (css, title) in [("ul", "Thing 1"), ("li", "Thing 1"), (".one", "Lone offer")] {
            assert_eq!(
                extract_cards(page, CardOptions { selector: Some(&selector(css)), ..ALL })[0].title,
                title
            );
        }
    });
}

#[test]
fn a_carousel_does_not_outrank_the_listing_by_repeating_itself() {
    let slides = thrice("<li><img alt=''><h4><a href=/c/#>Range #</a></h4></li>").repeat(4);
    let goods = thrice("<div><img alt=''><h3><a href=/p/#>Kettle #</a></h3><b>$#9.90</b></div>");
    assert_eq!(titles(&cards(&format!("<ul>{slides}</ul><section>{goods}</section>")))[0], "Kettle 1");
}

#[test]
fn stock_and_off_are_whole_words() {
    let cards = cards(&thrice(
        "<div><h3><a href=/p/#>Kettle #</a></h3><p><del>$90</del> <b>$5#</b> offer ends today<p>Made in Stockholm</div>",
    ));
    assert_eq!((cards[0].price.as_deref(), cards[0].availability), (Some("$51"), None));
}
