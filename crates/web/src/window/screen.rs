//! The size of the window and the screen, which are both the viewport that styles are evaluated for.

use crate::bindings::*;

pub static WINDOW: &[Member] = &[
    replaceable("screen", |c| c.same_object(|| c.create(&SCREEN, ()))),
    replaceable("innerWidth", width),
    replaceable("innerHeight", height),
    replaceable("outerWidth", width),
    replaceable("outerHeight", height),
    of_window("screenX", 0),
    of_window("screenY", 0),
    of_window("screenLeft", 0),
    of_window("screenTop", 0),
    replaceable("devicePixelRatio", |c| crate::inspector::emulated_or(c, || c.ret(1))),
];

pub static SCREEN: Interface = Interface::new("Screen").extends(&EVENT_TARGET).members(&[
    getter("width", width),
    getter("height", height),
    getter("availWidth", width),
    getter("availHeight", height),
    fixed("availLeft", 0),
    fixed("availTop", 0),
    fixed("colorDepth", 24),
    fixed("pixelDepth", 24),
    getter("orientation", |c| c.same_object(|| c.create(&SCREEN_ORIENTATION, ()))),
]);

pub static SCREEN_ORIENTATION: Interface = Interface::new("ScreenOrientation")
    .extends(&EVENT_TARGET)
    .members(&[getter("type", |c| c.ret("landscape-primary")), fixed("angle", 0), handlers(&["onchange"])]);

fn width(c: &Call) -> Result {
    c.ret(c.styles().media().width)
}

fn height(c: &Call) -> Result {
    c.ret(c.styles().media().height)
}

fn number(c: &Call) -> Result {
    c.ret(c.member().numbers[0])
}

const fn fixed(name: &'static str, value: i64) -> Member {
    getter(name, number).numbers([value, 0, 0])
}

const fn of_window(name: &'static str, value: i64) -> Member {
    replaceable(name, number).numbers([value, 0, 0])
}
