//! The BlockMap drawn for people. Page text is quoted, so it cannot command their terminal.

use rustc_hash::FxHashSet;

use super::{Block, BlockMap, Counts, Form};
use crate::shared::strings::{excerpt, quoted};

const MAX_FORMS: usize = 8;
const MAX_FIELDS: usize = 12;
const MAX_LINKS: usize = 12;
const MAX_REGIONS: usize = 24;
const VALUE_CHARS: usize = 100;

impl BlockMap {
    pub fn outline(&self) -> String {
        let interactives = &self.interactives;
        let mut lines = vec![
            if self.title.is_empty() { "(no title)".to_owned() } else { quoted(&self.title) },
            format!(
                "{} characters, {} links, {} buttons, {} forms",
                self.density.body_text_chars,
                interactives.links,
                interactives.buttons,
                interactives.forms.len()
            ),
        ];
        let headings = self.headings.iter().map(|heading| {
            let indent = "  ".repeat(usize::from(heading.level - 1));
            format!("{indent}h{} {} {}", heading.level, quoted(&heading.text), heading.r#ref)
        });
        let forms =
            interactives.forms.iter().filter(|form| !form.hidden).take(MAX_FORMS).flat_map(form_lines);
        let buttons = interactives.button_samples.iter().map(|b| format!("{} {}", quoted(&b.text), b.r#ref));
        let links = interactives.link_samples.iter().take(MAX_LINKS).map(|link| {
            format!(
                "{} {} -> {}",
                quoted(&link.text),
                link.r#ref,
                short(link.href.as_deref().unwrap_or_default())
            )
        });
        let frames = self.frames.iter().map(|frame| format!("{} -> {}", frame.r#ref, short(&frame.url)));
        section(&mut lines, "Regions", self.structure.iter().take(MAX_REGIONS).map(region_line));
        section(&mut lines, "Headings", headings);
        section(&mut lines, "Forms", forms);
        section(&mut lines, "Other fields", self.loose_fields());
        section(&mut lines, "Buttons", buttons);
        section(&mut lines, "Links", links);
        section(&mut lines, "Frames", frames);
        lines.join("\n")
    }

    /// Fields that no form owns, as in many apps and search boxes.
    fn loose_fields(&self) -> impl Iterator<Item = String> {
        let controls = self.interactives.forms.iter().flat_map(|form| &form.controls);
        let owned: FxHashSet<_> = controls.map(|control| control.r#ref).collect();
        let loose = self.interactives.inputs.iter().filter(move |input| !owned.contains(&input.r#ref));
        let named = loose.filter(|input| !matches!(input.r#type, "hidden" | "checkbox" | "radio"));
        named.take(MAX_FIELDS).map(|input| {
            let label = input.placeholder.as_ref().or(input.name.as_ref()).map_or("", String::as_str);
            format!("{} {} {}", input.r#type, short(label), input.r#ref)
        })
    }
}

fn section(lines: &mut Vec<String>, title: &str, rows: impl Iterator<Item = String>) {
    let mut rows = rows.peekable();
    if rows.peek().is_some() {
        lines.push(format!("\n{title}"));
        lines.extend(rows.map(|row| format!("| {row}")));
    }
}

fn short(value: &str) -> String {
    quoted(&excerpt(value, VALUE_CHARS))
}

fn region_line(block: &Block) -> String {
    let Counts { links, buttons, inputs, headings, images, tables, lists } = block.counts;
    let counts = [
        (headings, "heading"),
        (links, "link"),
        (buttons, "button"),
        (inputs, "input"),
        (tables, "table"),
        (lists, "list"),
        (images, "image"),
    ];
    let counts: Vec<_> = counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
        .collect();
    let repeat = block.repeat.map(|total| format!(" (one of {total})")).unwrap_or_default();
    format!("{} {}{repeat}  {}", block.ident.escape_debug(), block.r#ref, counts.join(", "))
        .trim_end()
        .to_owned()
}

fn form_lines(form: &Form) -> impl Iterator<Item = String> {
    let fields = form.controls.iter().filter(|control| control.r#type != "hidden").take(MAX_FIELDS);
    let fields = fields.map(|control| {
        let label =
            if control.label.is_empty() { control.name.as_deref() } else { Some(control.label.as_str()) };
        format!("  {} {} {}", control.r#type, quoted(label.unwrap_or_default()), control.r#ref)
    });
    let head = format!("{} {} {}", form.method.to_uppercase(), short(&form.action), form.r#ref);
    std::iter::once(head).chain(fields)
}
