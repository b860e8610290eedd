//! Runs the text operators of a page's content (ISO 32000-1, 9.3 and 9.4).

use std::rc::Rc;
use std::time::Instant;

use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId};
use rustc_hash::FxHashMap;

use super::font::Font;
use super::lines::{Lines, Point, Run};
use super::{MAX_STREAM_BYTES, MAX_TEXT_BYTES, PdfError};

/// Forms within forms, which may include themselves; this bounds the recursion.
const MAX_FORM_DEPTH: usize = 8;
const MAX_SAVED_STATES: usize = 256;
const MAX_PAGE_TREE_DEPTH: usize = 64;
const MAX_CACHED_FONTS: usize = 64;
/// A string is decoded this many bytes at a time, since one code may stand for a long text.
const DECODE_CHUNK: usize = 1024;

/// An affine transform, `[a b c d e f]`.
#[derive(Clone, Copy)]
struct Transform([f32; 6]);

impl Transform {
    const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    fn of(operands: &[Object]) -> Self {
        <&[Object; 6]>::try_from(operands)
            .map_or(Self::IDENTITY, |operands| Self(operands.each_ref().map(number)))
    }

    fn apply(self, [x, y]: Point) -> Point {
        let [a, b, c, d, e, f] = self.0;
        [a * x + c * y + e, b * x + d * y + f]
    }

    fn then(self, outer: Self) -> Self {
        let ([a, b, c, d, e, f], [p, q, r, s, ..]) = (self.0, outer.0);
        let [x, y] = outer.apply([e, f]);
        Self([a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, x, y])
    }

    fn moved(self, x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y]).then(self)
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
    };

    fn start_line(&mut self, line: Transform) {
        (self.line, self.text) = (line, line);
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
    lines: Lines,
    has_unknown_glyphs: bool,
}

impl<'a> Interpreter<'a> {
    pub fn new(document: &'a Document, deadline: Instant) -> Self {
        Self {
            document,
            deadline,
            fonts: FxHashMap::default(),
            lines: Lines::default(),
            has_unknown_glyphs: false,
        }
    }

    /// The page's text, and whether that is all of it.
    pub fn read_page(&mut self, page: ObjectId) -> (String, Result<(), PdfError>) {
        let document = self.document;
        let parent = |node: &&'a Dictionary| self.dictionary(node, b"Parent");
        let lineage = std::iter::successors(document.get_dictionary(page).ok(), parent);
        let resources =
            lineage.take(MAX_PAGE_TREE_DEPTH).find_map(|node| self.dictionary(node, b"Resources"));
        let content = document.get_page_content_with_limit(page, MAX_STREAM_BYTES).map_err(PdfError::from);
        let mut outcome = content.and_then(|content| self.run(&content, resources, State::INITIAL, 0));
        if std::mem::take(&mut self.has_unknown_glyphs) {
            outcome = outcome.and(Err(PdfError::UnknownGlyphs));
        }
        (std::mem::take(&mut self.lines).finish(), outcome)
    }

    fn run(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut state: State,
        depth: usize,
    ) -> Result<(), PdfError> {
        let mut saved = Vec::new();
        self.check_budget()?;
        for operation in Content::decode_iter(content) {
            self.check_budget()?;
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
                _ => {}
            }
        }
        Ok(())
    }

    fn run_form(
        &mut self,
        name: &Object,
        resources: Option<&'a Dictionary>,
        mut state: State,
        depth: usize,
    ) -> Result<(), PdfError> {
        let form = self.resource(resources, b"XObject", name).and_then(|form| form.as_stream().ok());
        let Some(form) =
            form.filter(|form| form.dict.get(b"Subtype").and_then(Object::as_name).ok() == Some(b"Form"))
        else {
            return Ok(());
        };
        if depth > MAX_FORM_DEPTH {
            return Err(PdfError::Damaged("its forms nest without end".into()));
        }
        if let Ok(matrix) = form.dict.get(b"Matrix").and_then(Object::as_array) {
            state.to_page = Transform::of(matrix).then(state.to_page);
        }
        let content = form.get_plain_content_with_limit(MAX_STREAM_BYTES)?;
        self.run(&content, self.dictionary(&form.dict, b"Resources").or(resources), state, depth)
    }

    /// Draws strings, and moves back by the numbers between them.
    fn show(&mut self, items: &[Object], state: &mut State) -> Result<(), PdfError> {
        for item in items {
            match item {
                Object::String(codes, _) => {
                    for codes in codes.chunks(DECODE_CHUNK) {
                        self.check_budget()?;
                        self.draw(codes, state);
                    }
                }
                offset => {
                    state.text = state.text.moved(-number(offset) / 1000.0 * state.size * state.stretch, 0.0)
                }
            }
        }
        Ok(())
    }

    fn draw(&mut self, codes: &[u8], state: &mut State) {
        let Some((font, text)) = state.font.as_ref().and_then(|font| Some((font, font.decode(codes)?)))
        else {
            self.has_unknown_glyphs = true;
            return;
        };
        let advance = |code: &[u8]| {
            font.width(code) * state.size
                + state.char_spacing
                + if code == b" " { state.word_spacing } else { 0.0 }
        };
        let width = codes.chunks(font.code_len).map(advance).sum::<f32>() * state.stretch;
        let [start, end, em] =
            [0.0, width, state.size].map(|x| state.text.then(state.to_page).apply([x, 0.0]));
        self.lines.push(&text, Run { start, end, em: [em[0] - start[0], em[1] - start[1]] });
        state.text = state.text.moved(width, 0.0);
    }

    fn font(
        &mut self,
        resources: Option<&'a Dictionary>,
        name: &Object,
    ) -> Result<Option<Rc<Font>>, PdfError> {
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
        self.dictionary(resources?, kind)?.get_deref(name.as_name().ok()?, self.document).ok()
    }

    fn dictionary(&self, holder: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
        holder.get_deref(key, self.document).and_then(Object::as_dict).ok()
    }

    fn check_budget(&self) -> Result<(), PdfError> {
        if self.lines.len() > MAX_TEXT_BYTES {
            return Err(PdfError::TooLarge);
        }
        if Instant::now() > self.deadline { Err(PdfError::Deadline) } else { Ok(()) }
    }
}

fn number(operand: &Object) -> f32 {
    operand.as_float().unwrap_or(0.0)
}
