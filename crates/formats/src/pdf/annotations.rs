//! What lies over a page's content: links, and the values of a form's fields (ISO 32000-1, 12.5 and 12.7).

use std::rc::Rc;

use lopdf::{Dictionary, Document, Object, ObjectId};

use super::geometry::{Direction, Rect, number};
use super::objects::{self, Lookup};
use super::spans::{Span, Word};

/// Each is compared with every span of its page.
const MAX_ANNOTATIONS: usize = 1000;
const HIDDEN: u32 = 1 << 1;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
const FIELD_SIZE: f32 = 10.0;

pub(super) fn apply(document: &Document, page: ObjectId, spans: &mut Vec<Span>) {
    let Ok(page) = document.get_dictionary(page) else { return };
    let annotations = document.array(page, b"Annots").into_iter().filter_map(|item| item.as_dict().ok());
    for annotation in annotations.take(MAX_ANNOTATIONS) {
        let [x0, y0, x1, y1] = document.array(annotation, b"Rect")[..] else { continue };
        let area = Rect::between([number(x0), number(y0)], [number(x1), number(y1)]);
        if flags(document, annotation, b"F") & HIDDEN != 0 || !(area.width() + area.height()).is_finite() {
            continue;
        }
        match document.name(annotation, b"Subtype") {
            b"Link" => link(document, annotation, area, spans),
            b"Widget" => field(document, annotation, area, spans),
            b"FreeText" if let Some(text) = document.text(annotation, b"Contents") => {
                add(text, None, area, spans)
            }
            _ => {}
        }
    }
}

fn flags(document: &Document, holder: &Dictionary, key: &[u8]) -> u32 {
    document.entry(holder, key).and_then(|flags| flags.as_i64().ok()).unwrap_or(0) as u32
}

fn link(document: &Document, annotation: &Dictionary, area: Rect, spans: &mut Vec<Span>) {
    let url = document.dictionary(annotation, b"A").and_then(|action| document.text(action, b"URI"));
    let Some(url) = url.map(Rc::<str>::from) else { return };
    let mut covers_text = false;
    for span in spans.iter_mut() {
        let (area, height) = (area.upright(span.direction), span.middle(&span.words[0])[1]);
        for word in span.words.iter_mut().filter(|_| (area.bottom..=area.top).contains(&height)) {
            let shared = word.right.min(area.right) - word.left.max(area.left);
            if 2.0 * shared > (word.right - word.left).min(area.width()) {
                (word.link, covers_text) = (Some(Rc::clone(&url)), true);
            }
        }
    }
    if !covers_text {
        add(url.to_string(), Some(url), area, spans);
    }
}

/// A value stands where its field does. With no label on its line, the field's name stands for one.
fn field(document: &Document, widget: &Dictionary, area: Rect, spans: &mut Vec<Span>) {
    let holder = |key: &[u8]| document.holder_of(widget, key);
    let kind = flags(document, holder(b"Ff"), b"Ff");
    let value = document.entry(holder(b"V"), b"V");
    let value = match (document.name(holder(b"FT"), b"FT"), value) {
        _ if kind & (PASSWORD | PUSH_BUTTON) != 0 => return,
        (b"Btn", _) => {
            let state = document.entry(widget, b"AS").or(value).and_then(|state| state.as_name().ok());
            if matches!(state, None | Some(b"Off" | b"")) { "☐" } else { "☒" }.to_owned()
        }
        (_, Some(list @ Object::Array(_))) => {
            document.items(Some(list)).into_iter().filter_map(objects::text).collect::<Vec<_>>().join(", ")
        }
        (_, value) => value.and_then(objects::text).unwrap_or_default(),
    };
    if value.is_empty() {
        return;
    }
    let is_labelled = spans.iter().any(|span| is_beside(span, area));
    let name = document.text(holder(b"TU"), b"TU").or_else(|| document.text(holder(b"T"), b"T"));
    let text = name.filter(|_| !is_labelled).map_or(value.clone(), |name| format!("{name}: {value}"));
    add(text, None, area, spans);
}

fn is_beside(span: &Span, area: Rect) -> bool {
    span.direction == Direction::Right && (area.bottom..=area.top).contains(&span.middle(&span.words[0])[1])
}

fn add(text: String, link: Option<Rc<str>>, area: Rect, spans: &mut Vec<Span>) {
    let distance =
        |span: &&Span| (span.right() - area.left).abs().min((span.left() - area.right).abs()) as u32;
    let label = spans.iter().filter(|span| is_beside(span, area)).min_by_key(distance);
    let (baseline, size, order) = label.map_or((area.top - FIELD_SIZE, FIELD_SIZE, spans.len()), |label| {
        (label.baseline, label.size, label.order)
    });
    let right = area.right.min(area.left + text.len() as f32 * size / 2.0);
    let words = vec![Word { text, left: area.left, right, link, follows_space: true, ..Word::default() }];
    spans.push(Span { words, direction: Direction::Right, baseline, size, is_monospace: false, order });
}
