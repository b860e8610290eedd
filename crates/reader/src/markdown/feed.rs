//! A feed as Markdown: a section for each entry.

use super::render::Renderer;
use super::writer::Writer;
use super::{escape, links};
use crate::text::feed::{Entry, Feed};

pub(super) fn render(feed: &Feed) -> String {
    let mut writer = Writer::default();
    write_entry(&mut writer, &feed.channel, 1);
    feed.entries.iter().for_each(|entry| write_entry(&mut writer, entry, 2));
    writer.finish()
}

fn write_entry(writer: &mut Writer, entry: &Entry, level: usize) {
    let title = escape::text(&entry.title());
    let title = if title.is_empty() { "Untitled" } else { &title };
    match entry.link().as_ref().and_then(links::destination) {
        Some(link) => writer.heading(level, &format!("[{title}]({link})")),
        None => writer.heading(level, title),
    }
    writer.paragraph(&escape::text(&entry.byline()));
    let body = entry.read_body(|page, root| Renderer::new(page, None).demoting_headings(level).render(root));
    writer.block(&body);
    if let Some(enclosure) = entry.enclosure().as_ref().and_then(links::destination) {
        writer.block(&format!("[enclosure]({enclosure})"));
    }
}
