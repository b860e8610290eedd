//! `Navigator`. It says what this client is: automated, and under its own name.
//! <https://html.spec.whatwg.org/multipage/system-state.html#the-navigator-object>

use crate::bindings::*;
use crate::inspector::emulated_or;

const LANGUAGES: [&str; 2] = ["en-US", "en"];

/// What a worker's navigator has too.
pub static IDENTITY: &[Member] = &[
    // The standard fixes these.
    fixed("appCodeName", "Mozilla"),
    fixed("appName", "Netscape"),
    fixed("product", "Gecko"),
    getter("platform", |c| emulated_or(c, || c.ret(platform()))),
    getter("language", |c| emulated_or(c, || c.ret(LANGUAGES[0]))),
    getter("languages", |c| emulated_or(c, || c.same_object(|| c.ret(LANGUAGES.to_vec())))),
    getter("userAgent", |c| emulated_or(c, || c.ret(user_agent(c)))),
    getter("appVersion", |c| emulated_or(c, || c.ret(user_agent(c).trim_start_matches("Mozilla/")))),
    getter("onLine", |c| emulated_or(c, || c.ret(true))),
    getter("hardwareConcurrency", |c| c.ret(1)),
];

pub static NAVIGATOR: Interface = Interface::new("Navigator").members(&[
    include(IDENTITY),
    fixed("productSub", "20030107"),
    fixed("vendor", ""),
    fixed("vendorSub", ""),
    getter("cookieEnabled", |c| c.ret(true)),
    getter("webdriver", |c| c.ret(true)),
    getter("pdfViewerEnabled", |c| c.ret(false)),
    getter("doNotTrack", |_| Ok(Value::NULL)),
    getter("maxTouchPoints", |c| emulated_or(c, || c.ret(0))),
    method("javaEnabled", 0, |c| c.ret(false)),
]);

const fn fixed(name: &'static str, value: &'static str) -> Member {
    getter(name, |c| c.ret(c.member().key)).key(value)
}

const fn platform() -> &'static str {
    if cfg!(target_os = "macos") {
        "MacIntel"
    } else if cfg!(windows) {
        "Win32"
    } else {
        "Linux x86_64"
    }
}

fn user_agent(cx: &Realm) -> &str {
    &cx.page.host.client.config().user_agent
}

pub fn of(c: &Call) -> Result {
    c.holder.slot("navigator").map_or_else(
        || c.create(&NAVIGATOR, ()).inspect(|navigator| c.holder.set_slot("navigator", navigator.clone())),
        Ok,
    )
}
