//! `DOMRect` and its list.
//!
//! <https://drafts.fxtf.org/geometry/#DOMRect>

use std::cell::Cell;
use std::rc::Rc;

use style::Rect;

use crate::bindings::*;

const FIELDS: [&str; 4] = ["x", "y", "width", "height"];
const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

struct Fields(Cell<[f64; 4]>);

impl Fields {
    fn get(&self, name: &str) -> f64 {
        let [x, y, width, height] = self.0.get();
        match name {
            "x" => x,
            "y" => y,
            "width" => width,
            "height" => height,
            "top" => y.min(y + height),
            "right" => x.max(x + width),
            "bottom" => y.max(y + height),
            _ => x.min(x + width),
        }
    }
}

impl From<Rect> for Fields {
    /// Chromium's layout counts in 64ths of a pixel, which keeps sums of measurements exact.
    fn from(Rect { x, y, width, height }: Rect) -> Fields {
        Fields(Cell::new([x, y, width, height].map(|length| (f64::from(length) * 64.0).round() / 64.0 + 0.0)))
    }
}

pub fn mutable(cx: &Realm, rect: Rect) -> Result {
    cx.create(&DOM_RECT, Fields::from(rect))
}

pub(super) fn read_only(cx: &Realm, rect: Rect) -> Result {
    cx.create(&DOM_RECT_READ_ONLY, Fields::from(rect))
}

fn gather(mut field: impl FnMut(usize) -> Result<Option<f64>>) -> Result<Fields> {
    Ok(Fields(Cell::new([field(0)?, field(1)?, field(2)?, field(3)?].map(Option::unwrap_or_default))))
}

fn construct(c: &Call) -> Result {
    c.construct(gather(|index| c.optional(index))?)
}

const FROM_RECT: Member = method("fromRect", 0, |c| {
    let other = c.dictionary(0)?;
    c.create(c.interface(), gather(|index| other.get(FIELDS[index]))?)
})
.on_interface();

fn get(c: &Call) -> Result {
    c.ret(c.this::<Fields>()?.get(c.member().name))
}

fn set(c: &Call) -> Result {
    let (value, fields) = (c.arg::<f64>(0)?, c.this::<Fields>()?);
    fields.0.set(FIELDS.map(|name| if name == c.member().name { value } else { fields.get(name) }));
    c.ret(())
}

pub(super) static DOM_RECT_READ_ONLY: Interface =
    Interface::new("DOMRectReadOnly").everywhere().constructor(0, construct).members(&[
        FROM_RECT,
        getter("x", get),
        getter("y", get),
        getter("width", get),
        getter("height", get),
        getter("top", get),
        getter("right", get),
        getter("bottom", get),
        getter("left", get),
        method("toJSON", 0, |c| {
            let fields = c.this::<Fields>()?;
            c.record(
                &FIELDS.iter().chain(&SIDES).map(|name| (*name, fields.get(name).into())).collect::<Vec<_>>(),
            )
        }),
    ]);

pub(super) static DOM_RECT: Interface = Interface::new("DOMRect")
    .extends(&DOM_RECT_READ_ONLY)
    .everywhere()
    .aliases(&["SVGRect"])
    .constructor(0, construct)
    .members(&[FROM_RECT, attributes(&FIELDS, get, set)]);

pub(super) fn list(cx: &Realm, rects: Vec<Rect>) -> Result {
    cx.create(&DOM_RECT_LIST, rects)
}

fn rects(c: &Call) -> Result<Rc<Vec<Rect>>> {
    c.this()
}

fn item(c: &Call, index: usize) -> Result<Option<Value>> {
    rects(c)?.get(index).map(|&rect| mutable(c, rect)).transpose()
}

pub(super) static DOM_RECT_LIST: Interface =
    Interface::new("DOMRectList").exotic(&Exotic::new().indexed(|c| Ok(rects(c)?.len()), item)).members(&[
        getter("length", |c| c.ret(rects(c)?.len())),
        method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?)),
        indexed_iterator(),
    ]);
