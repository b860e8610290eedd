//! A PDF's blocks as HTML.

use super::Page;
use super::layout::{Block, Table, Text};
use super::spans::Shift;
use crate::html::{Html, Properties};

pub(super) fn html(properties: Properties, pages: &[Page]) -> String {
    let mut html = Html::new(properties);
    for (number, page) in (1..).zip(pages) {
        html.open_page(number, page.fault.as_ref().map(|fault| format!("it {fault}")).as_deref());
        for run in page.blocks.chunk_by(|a, b| matches!((a, b), (Block::Item(_), Block::Item(_)))) {
            let is_list = matches!(run[0], Block::Item(_));
            html.markup(if is_list { "<ul>" } else { "" });
            run.iter().for_each(|block| write_block(&mut html, block));
            html.markup(if is_list { "</ul>" } else { "" });
        }
        html.close_page();
    }
    html.finish()
}

fn write_block(html: &mut Html, block: &Block) {
    match block {
        Block::Heading(level, text) => write_text(html, &format!("h{level}"), text),
        Block::Paragraph { text, .. } => write_text(html, "p", text),
        Block::Item(text) => write_text(html, "li", text),
        Block::Code(code) => {
            html.open("pre", &[]);
            html.text(code);
            html.close("pre");
        }
        Block::Table(table) => write_table(html, table),
    }
    html.markup("\n");
}

/// The first row is taken for the header unless it holds figures, as those below it do.
fn write_table(html: &mut Html, table: &Table) {
    let is_figure = |cell: &Text| {
        let is_year = matches!(&cell[..], [word] if matches!(word.text.parse(), Ok(1900..=2100_u16)));
        !cell.is_empty() && !is_year && cell.iter().all(|word| !word.text.contains(char::is_alphabetic))
    };
    html.open("table", &[("role", "table")]);
    for (index, row) in table.iter().enumerate() {
        let tag = if index == 0 && !row.iter().any(is_figure) { "th" } else { "td" };
        html.open("tr", &[]);
        for cell in row {
            write_text(html, tag, cell);
            html.markup("\t");
        }
        html.close_block("tr");
    }
    html.close("table");
}

fn write_text(html: &mut Html, tag: &str, text: &Text) {
    html.open(tag, &[]);
    let mut is_first = true;
    let mut space = |html: &mut Html, is_due: bool| {
        html.markup(if !std::mem::take(&mut is_first) && is_due { " " } else { "" })
    };
    for linked in text.chunk_by(|a, b| a.link == b.link) {
        space(html, linked[0].follows_space);
        if let Some(url) = &linked[0].link {
            html.open("a", &[("href", url)]);
        }
        for (run, shifted) in linked.chunk_by(|a, b| a.shift == b.shift).enumerate() {
            space(html, run > 0 && shifted[0].follows_space);
            let [open, close] = match shifted[0].shift {
                Shift::None => ["", ""],
                Shift::Raised => ["<sup>", "</sup>"],
                Shift::Lowered => ["<sub>", "</sub>"],
            };
            html.markup(open);
            for (index, word) in shifted.iter().enumerate() {
                space(html, index > 0 && word.follows_space);
                html.markup(if word.text == "\n" { "<br>" } else { "" });
                html.text(&word.text);
            }
            html.markup(close);
        }
        if linked[0].link.is_some() {
            html.close("a");
        }
    }
    html.close(tag);
}
