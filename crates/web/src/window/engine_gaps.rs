//! Where the engine differs from the browser that pages are written for, and its clock from the page's.

use std::cell::Cell;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::bindings::*;

#[derive(Default)]
struct HasRegExpStatics(Cell<bool>);

/// Page time, in milliseconds since 1970.
pub(super) fn epoch_ms(cx: &Realm) -> f64 {
    cx.page.host.client.clock().now().as_secs_f64() * 1000.0
}

fn run(cx: &Realm, source: &str, args: &[Value]) -> Result<()> {
    cx.call(&cx.eval(source, "internal:/window/engine_gaps")?, &Value::UNDEFINED, args).map(drop)
}

/// The getter and the setter of an object's own property, or null.
fn accessors(c: &Call) -> Result {
    let accessors = c.describe_property(&c.value(0), c.value(1))?.and_then(|property| property.accessors);
    Ok(accessors.map_or(Value::NULL, |pair| c.array(pair.into())))
}

pub fn fill(cx: &Realm) -> Result<()> {
    run(
        cx,
        include_str!("engine_gaps.js"),
        &[
            cx.function(|c| c.ret(epoch_ms(c).floor())),
            cx.function(crate::regexp::create_wide),
            cx.function(accessors),
        ],
    )
}

/// Adds `RegExp.$1` and its kin if this source mentions them: keeping them up to date slows every match.
pub fn prepare_for(cx: &Realm, source: &str) -> Result<()> {
    static MENTION: LazyLock<Finder> = LazyLock::new(|| Finder::new("RegExp."));
    let is_static = |at: usize| {
        ["$", "last", "left", "right", "input"]
            .iter()
            .any(|name| source[at + MENTION.needle().len()..].starts_with(name))
    };
    let installed = cx.state::<HasRegExpStatics>();
    if installed.0.get() || !MENTION.find_iter(source.as_bytes()).any(is_static) {
        return Ok(());
    }
    installed.0.set(true);
    run(cx, include_str!("regexp_statics.js"), &[])
}
