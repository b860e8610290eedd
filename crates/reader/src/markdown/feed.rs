//! A feed as Markdown: a section for each entry.

use super::output::{Extras, Output};
use super::render::Renderer;
use super::{escape, links};
use crate::text::feed::{Entry, Feed};

pub(super) fn render(feed: &Feed, extras: Extras) -> String {
    let mut out = Output::new(extras);
    write_entry(&mut out, &feed.channel, 1);
    feed.entries.iter().for_each(|entry| write_entry(&mut out, entry, 2));
    out.writer.finish().text
}

fn write_entry(Output { writer, extras, .. }: &mut Output, entry: &Entry, level: usize) {
    let destination = |url: Option<url::Url>| links::destination(&url.filter(|_| extras.links)?);
    let title = escape::text(&entry.title());
    let title = if title.is_empty() { "Untitled" } else { &title };
    match destination(entry.link()) {
        Some(link) => writer.heading(level, &format!("[{title}]({link})")),
        None => writer.heading(level, title),
    }
    writer.paragraph(&escape::text(&entry.byline()));
    // A body may be a document of its own, whose nodes mean nothing to the feed's.
    writer.block(&entry.read_body(|page, root| {
        let mut out = Output::new(*extras);
        Renderer::new(page, None, &mut out).demoting_headings(level).render(root);
        out.writer.finish().text
    }));
    if let Some(enclosure) = destination(entry.enclosure()) {
        writer.block(&format!("[enclosure]({enclosure})"));
    }
}
