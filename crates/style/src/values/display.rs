//! The `display` property.
//!
//! <https://drafts.csswg.org/css-display/#the-display-properties>

use cssparser::match_ignore_ascii_case;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Display {
    None,
    Contents,
    #[default]
    Inline,
    InlineBlock,
    InlineFlex,
    InlineGrid,
    InlineTable,
    Block,
    ListItem,
    Flex,
    Grid,
    Table,
    TableCaption,
    TableRowGroup,
    TableRow,
    TableCell,
    TableColumn,
}

impl Display {
    pub fn parse(value: &str) -> Option<Display> {
        Some(match_ignore_ascii_case! { value,
            "none" => Display::None,
            "contents" => Display::Contents,
            "inline" | "inline flow" | "ruby" | "ruby-text" | "math" => Display::Inline,
            "inline-block" | "inline flow-root" | "-webkit-inline-box" => Display::InlineBlock,
            "inline-flex" | "inline flex" | "-webkit-inline-flex" => Display::InlineFlex,
            "inline-grid" | "inline grid" => Display::InlineGrid,
            "inline-table" | "inline table" => Display::InlineTable,
            // Today `-webkit-box` is how pages clamp lines of text, not how they lay out rows.
            "block" | "block flow" | "flow-root" | "block flow-root" | "block math" | "-webkit-box" => Display::Block,
            "list-item" => Display::ListItem,
            "flex" | "block flex" | "-webkit-flex" => Display::Flex,
            "grid" | "block grid" => Display::Grid,
            "table" | "block table" => Display::Table,
            "table-caption" => Display::TableCaption,
            "table-row-group" | "table-header-group" | "table-footer-group" => Display::TableRowGroup,
            "table-row" => Display::TableRow,
            "table-cell" => Display::TableCell,
            "table-column" | "table-column-group" => Display::TableColumn,
            _ => return None,
        })
    }

    /// Whether the element sits in a line of text.
    pub fn is_inline_level(self) -> bool {
        use Display::{Inline, InlineBlock, InlineFlex, InlineGrid, InlineTable};
        matches!(self, Inline | InlineBlock | InlineFlex | InlineGrid | InlineTable)
    }

    pub(crate) fn blockifies_children(self) -> bool {
        matches!(self, Display::Flex | Display::InlineFlex | Display::Grid | Display::InlineGrid)
    }

    /// What a float, an absolutely positioned box or a flex or grid item becomes, and its keyword.
    ///
    /// <https://drafts.csswg.org/css-display/#blockify>
    pub(crate) fn blockified(self) -> Option<(Display, &'static str)> {
        use Display::{Block, Contents, Flex, Grid, ListItem, Table};
        match self {
            Display::None | Contents | Block | ListItem | Flex | Grid | Table => None,
            Display::InlineFlex => Some((Flex, "flex")),
            Display::InlineGrid => Some((Grid, "grid")),
            Display::InlineTable => Some((Table, "table")),
            _ => Some((Block, "block")),
        }
    }
}
