//! Runs a page's content for its text and its straight lines (ISO 32000-1, 8.5, 9.3 and 9.4).

use std::rc::Rc;
use std::time::Instant;

use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId};
use rustc_hash::FxHashMap;

use super::MAX_STREAM_BYTES;
use super::font::Font;
use super::geometry::{Direction, Point, Rect, Transform, number};
use super::layout::MAX_RULES;
use super::objects::Lookup;
use super::spans::{Glyph, MAX_WORDS, Span, Spans};
use crate::{Error, MAX_TEXT_BYTES};

/// Forms within forms, which may include themselves; this bounds the recursion.
const MAX_FORM_DEPTH: usize = 8;
const MAX_SAVED_STATES: usize = 256;
const MAX_CACHED_FONTS: usize = 64;
/// In points: a line or a box up to this thick, and longer, is a rule.
const RULE_WIDTH: f32 = 3.0;

/// What a page shows.
pub(super) struct Drawing {
    pub spans: Vec<Span>,
    /// Level and upright lines.
    pub rules: Vec<Rect>,
    pub has_images: bool,
}

/// What is gathered while one page is run.
#[derive(Default)]
struct Canvas {
    spans: Spans,
    rules: Vec<Rect>,
    /// The straight parts of the path that is being built, and its current point.
    path: Vec<Rect>,
    point: Point,
    has_images: bool,
    has_unknown_glyphs: bool,
    /// What the glyphs of the marked content stand for (14.9.4). The first of them takes it all.
    actual_text: Option<String>,
}

impl Canvas {
    fn line_to(&mut self, to: Point) {
        let line = Rect::between(std::mem::replace(&mut self.point, to), to);
        let (thickness, length) = (line.width().min(line.height()), line.width().max(line.height()));
        if thickness <= RULE_WIDTH && length > RULE_WIDTH && length.is_finite() && self.path.len() < MAX_RULES
        {
            self.path.push(line);
        }
    }

    /// A filled box is a background, unless it is thin.
    fn paint(&mut self, is_stroked: bool) {
        let path = std::mem::take(&mut self.path);
        let is_thin = |[a, b]: &[Rect; 2]| {
            a.touches(*b, RULE_WIDTH) && (a.width() > a.height()) == (b.width() > b.height())
        };
        match is_stroked {
            _ if self.rules.len() >= MAX_RULES => {}
            true => self.rules.extend(path),
            false => self.rules.extend(path.array_windows().filter(|pair| is_thin(pair)).map(|pair| pair[0])),
        }
    }
}

#[derive(Clone)]
struct State {
    to_page: Transform,
    text: Transform,
    line: Transform,
    font: Option<Rc<Font>>,
    size: f32,
    char_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    leading: f32,
    rise: f32,
}

impl State {
    const INITIAL: Self = Self {
        to_page: Transform::IDENTITY,
        text: Transform::IDENTITY,
        line: Transform::IDENTITY,
        font: None,
        size: 1.0,
        char_spacing: 0.0,
        word_spacing: 0.0,
        stretch: 1.0,
        leading: 0.0,
        rise: 0.0,
    };

    fn start_line(&mut self, line: Transform) {
        (self.line, self.text) = (line, line);
    }

    /// Moves along the line, which in vertical writing runs against the axis.
    fn advance(&mut self, distance: f32) {
        let is_vertical = self
            .font
            .as_ref()
            .and_then(|font| font.meanings.as_ref())
            .is_some_and(|meanings| meanings.is_vertical());
        self.text = if is_vertical {
            self.text.moved(0.0, distance)
        } else {
            self.text.moved(distance * self.stretch, 0.0)
        };
    }

    fn next_line(&mut self) {
        self.start_line(self.line.moved(0.0, -self.leading));
    }
}

pub(super) struct Interpreter<'a> {
    document: &'a Document,
    deadline: Instant,
    /// By the address of the font's dictionary, which need not have an id.
    fonts: FxHashMap<*const Dictionary, Rc<Font>>,
    canvas: Canvas,
}

impl<'a> Interpreter<'a> {
    pub fn new(document: &'a Document, deadline: Instant) -> Self {
        Self { document, deadline, fonts: FxHashMap::default(), canvas: Canvas::default() }
    }

    /// What the page shows, and whether that is all of it.
    pub fn read_page(&mut self, id: ObjectId) -> (Drawing, Result<(), Error>) {
        let outcome = self.run_page(id);
        let Canvas { spans, rules, has_images, has_unknown_glyphs, .. } = std::mem::take(&mut self.canvas);
        let outcome = if has_unknown_glyphs { outcome.and(Err(Error::UnknownGlyphs)) } else { outcome };
        (Drawing { spans: spans.finish(), rules, has_images }, outcome)
    }

    fn run_page(&mut self, id: ObjectId) -> Result<(), Error> {
        let document = self.document;
        let page = document.get_dictionary(id)?;
        let resources = document.dictionary(document.holder_of(page, b"Resources"), b"Resources");
        self.run(&document.get_page_content_with_limit(id, MAX_STREAM_BYTES)?, resources, State::INITIAL, 0)?;
        match document.get_page_contents(id).into_iter().all(|part| document.has_object(part)) {
            true => Ok(()),
            false => Err(Error::Damaged("its content is missing".into())),
        }
    }

    fn run(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut state: State,
        depth: usize,
    ) -> Result<(), Error> {
        let mut saved = Vec::new();
        self.check_time()?;
        for operation in Content::decode_iter(content) {
            self.check_time()?;
            let Operation { operator, operands } = operation?;
            match (operator.as_str(), &operands[..]) {
                ("q", _) if saved.len() < MAX_SAVED_STATES => saved.push(state.clone()),
                ("Q", _) => state = saved.pop().unwrap_or(state),
                ("cm", matrix) => state.to_page = Transform::of(matrix).then(state.to_page),
                ("BT", _) => state.start_line(Transform::IDENTITY),
                ("Tm", matrix) => state.start_line(Transform::of(matrix)),
                ("Td", [x, y]) => state.start_line(state.line.moved(number(x), number(y))),
                ("TD", [x, y]) => {
                    state.leading = -number(y);
                    state.start_line(state.line.moved(number(x), number(y)));
                }
                ("T*", _) => state.next_line(),
                ("TL", [leading]) => state.leading = number(leading),
                ("Tc", [spacing]) => state.char_spacing = number(spacing),
                ("Tw", [spacing]) => state.word_spacing = number(spacing),
                ("Ts", [rise]) => state.rise = number(rise),
                ("Tz", [percent]) => state.stretch = number(percent) / 100.0,
                ("Tf", [name, size]) => {
                    (state.font, state.size) = (self.font(resources, name)?, number(size))
                }
                ("Tj", strings) => self.show(strings, &mut state)?,
                ("TJ", [Object::Array(strings)]) => self.show(strings, &mut state)?,
                ("'" | "\"", [spacings @ .., string]) => {
                    if let [word, char] = spacings {
                        (state.word_spacing, state.char_spacing) = (number(word), number(char));
                    }
                    state.next_line();
                    self.show(std::slice::from_ref(string), &mut state)?;
                }
                ("Do", [name]) => self.run_form(name, resources, state.clone(), depth + 1)?,
                ("BI", _) => self.canvas.has_images = true,
                ("BDC", [_, Object::Dictionary(properties)]) => {
                    self.canvas.actual_text =
                        properties.get(b"ActualText").and_then(lopdf::decode_text_string).ok();
                }
                ("EMC", _) => self.canvas.actual_text = None,
                (operator, operands) => self.trace(operator, operands, state.to_page),
            }
        }
        Ok(())
    }

    /// Follows the operators that build and paint paths.
    fn trace(&mut self, operator: &str, operands: &[Object], to_page: Transform) {
        let canvas = &mut self.canvas;
        match (operator, operands) {
            ("m" | "c" | "v" | "y", [.., x, y]) => canvas.point = to_page.apply([number(x), number(y)]),
            ("l", [x, y]) => canvas.line_to(to_page.apply([number(x), number(y)])),
            ("re", [x, y, width, height]) => {
                let [x, y, width, height] = [x, y, width, height].map(number);
                canvas.point = to_page.apply([x, y]);
                for corner in [[x + width, y], [x + width, y + height], [x, y + height], [x, y]] {
                    canvas.line_to(to_page.apply(corner));
                }
            }
            ("S" | "s" | "B" | "B*" | "b" | "b*", _) => canvas.paint(true),
            ("f" | "f*" | "F", _) => canvas.paint(false),
            ("n", _) => canvas.path.clear(),
            _ => {}
        }
    }

    fn run_form(
        &mut self,
        name: &Object,
        resources: Option<&'a Dictionary>,
        mut state: State,
        depth: usize,
    ) -> Result<(), Error> {
        let form = self.resource(resources, b"XObject", name).and_then(|form| form.as_stream().ok());
        let Some(form) =
            form.filter(|form| form.dict.get(b"Subtype").and_then(Object::as_name).ok() == Some(b"Form"))
        else {
            // Images are not loaded.
            self.canvas.has_images = true;
            return Ok(());
        };
        if depth > MAX_FORM_DEPTH {
            return Err(Error::Damaged("its forms nest without end".into()));
        }
        if let Ok(matrix) = form.dict.get(b"Matrix").and_then(Object::as_array) {
            state.to_page = Transform::of(matrix).then(state.to_page);
        }
        let content = form.get_plain_content_with_limit(MAX_STREAM_BYTES)?;
        self.run(&content, self.document.dictionary(&form.dict, b"Resources").or(resources), state, depth)
    }

    /// Draws strings, and moves back by the numbers between them.
    fn show(&mut self, items: &[Object], state: &mut State) -> Result<(), Error> {
        for item in items {
            match item {
                Object::String(codes, _) => self.draw(codes, state)?,
                offset => state.advance(-number(offset) / 1000.0 * state.size),
            }
        }
        Ok(())
    }

    fn draw(&mut self, mut codes: &[u8], state: &mut State) -> Result<(), Error> {
        let font = state.font.clone();
        let Some((font, meanings)) = font.as_ref().and_then(|font| Some((font, font.meanings.as_ref()?)))
        else {
            self.canvas.has_unknown_glyphs |= !codes.is_empty();
            return Ok(());
        };
        let is_vertical = meanings.is_vertical();
        let along = |distance: f32| {
            if is_vertical { [0.0, -distance] } else { [distance * state.stretch, state.rise] }
        };
        let to_page = state.text.then(state.to_page);
        let [origin, ahead, above] =
            [along(0.0), along(state.size), [0.0, state.rise + state.size]].map(|point| to_page.apply(point));
        let direction = Direction::of([ahead[0] - origin[0], ahead[1] - origin[1]]);
        let size = (above[0] - origin[0]).hypot(above[1] - origin[1]) * font.height;
        let at = |distance: f32| direction.upright(to_page.apply(along(distance)));

        let mut distance = 0.0;
        while !codes.is_empty() {
            self.check_size()?;
            let code = meanings.first_code(codes);
            let width = state.size * if is_vertical { 1.0 } else { font.width(&code) };
            let spacing =
                state.char_spacing + if codes[..code.len] == *b" " { state.word_spacing } else { 0.0 };
            let (start, end) = (at(distance), at(distance + width)[0]);
            distance += width + spacing;
            // Wide spacing between letters is a way to set words or cells apart.
            let is_apart = code.text != " " && spacing > 0.4 * state.size.abs();
            let pen = if is_apart { end } else { at(distance)[0] };
            let text =
                self.canvas.actual_text.as_mut().map_or(code.text, |actual| std::mem::take(actual).into());
            let is_monospace = font.is_monospace;
            self.canvas.spans.push(&Glyph {
                text: &text,
                direction,
                start,
                width: end - start[0],
                pen,
                size,
                is_monospace,
            });
            codes = &codes[code.len..];
        }
        state.advance(if is_vertical { -distance } else { distance });
        Ok(())
    }

    fn font(&mut self, resources: Option<&'a Dictionary>, name: &Object) -> Result<Option<Rc<Font>>, Error> {
        let Some(dictionary) = self.resource(resources, b"Font", name).and_then(|font| font.as_dict().ok())
        else {
            return Ok(None);
        };
        let key = std::ptr::from_ref(dictionary);
        if !self.fonts.contains_key(&key) {
            if self.fonts.len() == MAX_CACHED_FONTS {
                self.fonts.clear();
            }
            self.fonts.insert(key, Rc::new(Font::new(self.document, dictionary)?));
        }
        Ok(self.fonts.get(&key).cloned())
    }

    fn resource(&self, resources: Option<&'a Dictionary>, kind: &[u8], name: &Object) -> Option<&'a Object> {
        self.document.entry(self.document.dictionary(resources?, kind)?, name.as_name().ok()?)
    }

    fn check_size(&self) -> Result<(), Error> {
        let Spans { words, bytes, .. } = self.canvas.spans;
        if words > MAX_WORDS || bytes > MAX_TEXT_BYTES { Err(Error::TooLarge) } else { Ok(()) }
    }

    fn check_time(&self) -> Result<(), Error> {
        if Instant::now() > self.deadline { Err(Error::Deadline) } else { Ok(()) }
    }
}
