//! Tools that turn a page into data.

use reader::cards::{self, CardOptions};
use reader::list::{self, Field, FieldError};
use reader::{data, table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::notes::{advise_on_miss, limited, read_visible};
use super::params::{number, selector};
use super::{Call, Effects, Handler, Tool};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};

pub(super) const EXTRACT: Tool = Tool {
    name: "extract",
    title: "Extract embedded data",
    group: "core",
    summary: "Structured data embedded in the page.",
    details: "Tries json_ld, next_data, rsc_payload, nuxt_data, json_in_script, og_meta, microdata and \
        text_main, and returns the best. A named strategy that misses gives data: null.",
    example: r#"{"strategy":"json_ld"}"#,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &["strategy"],
    handler: Handler::of::<Extract>(),
};

#[derive(Deserialize, JsonSchema)]
struct Extract {
    /// Use only this one.
    strategy: Option<String>,
}

impl Call for Extract {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let strategy = self.strategy.as_deref();
        let found = cx.page().peek(|page| data::extract(page, strategy));
        // Only text depends on the style sheets, and only text suffers from an unfinished page.
        Ok(match found.strategy.as_str() {
            "text_main" => read_visible(cx, false, |page| data::extract(page, strategy)),
            _ => found,
        })
    }
}

pub(super) const EXTRACT_TABLE: Tool = Tool {
    name: "extract_table",
    title: "Extract a table",
    group: "extraction",
    summary: "A table as headers and rows.",
    details: "Takes the first table that the selector matches or contains, ARIA grids included. A spanning \
        cell is repeated in each place it covers, and headers are made distinct. Null when there is \
        none.",
    example: r##"{"selector":"#prices"}"##,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &["selector"],
    handler: Handler::of::<Table>(),
};

pub(super) const TABLE_TO_JSON: Tool = Tool {
    name: "table_to_json",
    title: "Table to JSON",
    group: "extraction",
    summary: "As extract_table; by default the first table.",
    details: "Another name for extract_table.",
    example: "{}",
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &["selector"],
    handler: Handler::of::<Table>(),
};

#[derive(Deserialize, JsonSchema)]
struct Table {
    /// CSS for the table; by default the first with data.
    selector: Option<String>,
    /// Include concealed rows and text.
    #[serde(default)]
    include_hidden: bool,
}

impl Call for Table {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let selector = self.selector.as_deref().map(selector).transpose()?;
        let table =
            read_visible(cx, self.include_hidden, |page| table::extract_table(page, selector.as_ref()));
        if table.is_none() {
            cx.advise(
                "No table was found there. For repeated items that are not a table, use extract_cards.",
            );
        }
        Ok(table)
    }
}

pub(super) const EXTRACT_LIST: Tool = Tool {
    name: "extract_list",
    title: "Extract a list",
    group: "extraction",
    summary: "One record per matching item, by field selectors.",
    details: "A field is \"selector\" for text, \"selector @attribute\" for an attribute as written, or \
        \"\" for the item's own text. A field that misses is null.",
    example: r#"{"item_selector":"li.result","fields":{"title":"h3","url":"a @href"}}"#,
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<ExtractList>(),
};

#[derive(Deserialize, JsonSchema)]
struct ExtractList {
    /// CSS for each item.
    item_selector: String,
    /// Field names to selectors inside the item.
    fields: Map<String, Value>,
    /// The most items.
    #[serde(default = "number::<1000>")]
    limit: usize,
}

impl Call for ExtractList {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let items = selector(&self.item_selector)?;
        let fields = Field::parse_all(&self.fields).map_err(|cause| match cause {
            FieldError::Shape(_) => Error::invalid_params(cause.to_string()),
            FieldError::Selector { .. } => Error::new(ErrorKind::InvalidSelector, cause.to_string()),
        })?;
        let records =
            cx.page().peek(|page| list::extract_list(page, &items, &fields, self.limit.saturating_add(1)));
        if records.is_empty() {
            advise_on_miss(cx);
        }
        Ok(limited(cx, records, self.limit))
    }
}

pub(super) const EXTRACT_CARDS: Tool = Tool {
    name: "extract_cards",
    title: "Extract cards",
    group: "extraction",
    summary: "Repeated items with title, URL and price.",
    details: "Finds products, articles and results by their repeated structure, so it needs no selector.",
    example: r#"{"kind":"product","limit":20}"#,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &["selector"],
    handler: Handler::of::<ExtractCards>(),
};

#[derive(Deserialize, JsonSchema)]
struct ExtractCards {
    /// The cards, or the part of the page to look in.
    selector: Option<String>,
    /// product, article, recipe, course or listing.
    kind: Option<String>,
    /// The most cards.
    #[serde(default = "number::<50>")]
    limit: usize,
}

impl Call for ExtractCards {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let selector = self.selector.as_deref().map(selector).transpose()?;
        let options = CardOptions {
            selector: selector.as_ref(),
            kind: self.kind.as_deref(),
            limit: self.limit.saturating_add(1),
        };
        let cards = read_visible(cx, false, |page| cards::extract_cards(page, options));
        if cards.is_empty() {
            cx.advise("No repeated items were found. extract_list takes selectors of your own.");
        }
        Ok(limited(cx, cards, self.limit))
    }
}
