//! What hangs from `navigator`, and that pages use without testing for it first.

use crate::bindings::*;
use crate::inspector;

pub static MODULE: Module = Module::new()
    .partials(&[
        (
            "Navigator",
            &[
                service("clipboard", &CLIPBOARD),
                service("geolocation", &GEOLOCATION),
                service("plugins", &PLUGINS),
                service("mimeTypes", &PLUGINS),
                include(SHARED),
            ],
        ),
        ("WorkerNavigator", SHARED),
    ])
    .libraries(&[&CLIPBOARD, &GEOLOCATION, &LOCKS, &PERMISSIONS, &PLUGINS]);

static SHARED: &[Member] = &[service("locks", &LOCKS), service("permissions", &PERMISSIONS)];

static CLIPBOARD: Library = library!("services/clipboard.js")
    .globals(&["Clipboard"])
    .natives(crate::input::clipboard::NATIVES)
    .exposed(Exposure::Window);
static PLUGINS: Library =
    library!("services/plugins.js").globals(&["MimeTypeArray", "PluginArray"]).exposed(Exposure::Window);
static GEOLOCATION: Library = library!("services/geolocation.js")
    .globals(&["Geolocation", "GeolocationPositionError"])
    .natives(&[method("position", 0, |c| inspector::emulated_or(c, || Ok(Value::NULL)))])
    .exposed(Exposure::Window);
static LOCKS: Library = library!("services/locks.js").globals(&["Lock", "LockManager"]);
static PERMISSIONS: Library = library!("services/permissions.js")
    .globals(&["Permissions", "PermissionStatus"])
    .natives(&[method("decision", 1, decision)]);

/// The library's export of the same name.
const fn service(name: &'static str, library: &'static Library) -> Member {
    getter(name, |c| c.library_export(c.member().detail().expect("set below"), c.member().name)).with(library)
}

/// The state that an inspector gives a permission, or null.
fn decision(c: &Call) -> Result {
    let name = c.text(0)?;
    c.ret(inspector::tell(|inspector| inspector.permission(c, &name)).flatten())
}
