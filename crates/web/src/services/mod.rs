//! What hangs from `navigator`, and that pages use without testing for it first.

use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .partials(&[
        (
            "Navigator",
            &[
                service("clipboard", &CLIPBOARD),
                service("plugins", &PLUGINS),
                service("mimeTypes", &PLUGINS),
                include(SHARED),
            ],
        ),
        ("WorkerNavigator", SHARED),
    ])
    .libraries(&[&CLIPBOARD, &LOCKS, &PERMISSIONS, &PLUGINS]);

static SHARED: &[Member] = &[service("locks", &LOCKS), service("permissions", &PERMISSIONS)];

static CLIPBOARD: Library =
    library!("services/clipboard.js").globals(&["Clipboard"]).exposed(Exposure::Window);
static PLUGINS: Library =
    library!("services/plugins.js").globals(&["MimeTypeArray", "PluginArray"]).exposed(Exposure::Window);
static LOCKS: Library = library!("services/locks.js").globals(&["Lock", "LockManager"]);
static PERMISSIONS: Library =
    library!("services/permissions.js").globals(&["Permissions", "PermissionStatus"]);

/// The library's export of the same name.
const fn service(name: &'static str, library: &'static Library) -> Member {
    getter(name, |c| c.library_export(c.member().detail().expect("set below"), c.member().name)).with(library)
}
