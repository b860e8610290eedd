//! `audio` and `video`. <https://html.spec.whatwg.org/multipage/media.html>
//!
//! They behave as in a browser that has no codecs and blocks autoplay: nothing is fetched, and they stay paused.

use super::element_interface as element;
use super::reflect::*;
use crate::bindings::*;
use crate::custom_elements::html_constructor;
use crate::events::Event;

pub(super) static MEDIA: Interface =
    Interface::new("HTMLMediaElement").extends(&super::HTML_ELEMENT).members(&[
        urls(&["src"]),
        flags(&["autoplay", "loop", "controls"]),
        flag("defaultMuted").key("muted"),
        enumerated("preload", &Keywords::first_by_default(&["metadata", "none", "auto"])),
        CROSS_ORIGIN,
        setting("currentTime", 0, ""),
        setting("defaultPlaybackRate", 1, "ratechange"),
        setting("playbackRate", 1, "ratechange"),
        setting("volume", 1, "volumechange"),
        attribute("muted", muted, |c| store(c, c.flag(0).into())).key("volumechange"),
        getter("currentSrc", |c| c.ret("")),
        getter("duration", |c| c.ret(f64::NAN)),
        getter("ended", |c| c.ret(false)),
        getter("error", |_| Ok(Value::NULL)),
        getter("networkState", |c| c.ret(0)),
        getter("paused", |c| c.ret(true)),
        getter("readyState", |c| c.ret(0)),
        getter("seeking", |c| c.ret(false)),
        getter("buffered", no_ranges),
        getter("played", no_ranges),
        getter("seekable", no_ranges),
        getter("textTracks", in_text_tracks),
        method("addTextTrack", 1, in_text_tracks),
        method("canPlayType", 1, |c| c.ret("")),
        method("load", 0, |c| c.ret(())),
        method("pause", 0, |c| c.ret(())),
        method("play", 0, play),
        constant("NETWORK_EMPTY", 0),
        constant("NETWORK_IDLE", 1),
        constant("NETWORK_LOADING", 2),
        constant("NETWORK_NO_SOURCE", 3),
        constant("HAVE_NOTHING", 0),
        constant("HAVE_METADATA", 1),
        constant("HAVE_CURRENT_DATA", 2),
        constant("HAVE_FUTURE_DATA", 3),
        constant("HAVE_ENOUGH_DATA", 4),
    ]);

pub(super) static AUDIO: Interface =
    Interface::new("HTMLAudioElement").extends(&MEDIA).constructor(0, html_constructor);
pub(super) static AUDIO_FACTORY: Interface = Interface::factory("Audio", &AUDIO, 0, new_audio);

pub(super) static VIDEO: Interface =
    Interface::new("HTMLVideoElement").extends(&MEDIA).constructor(0, html_constructor).members(&[
        urls(&["poster"]),
        flag("playsInline"),
        unsigned("width", 0),
        unsigned("height", 0),
        getter("videoWidth", |c| c.ret(0)),
        getter("videoHeight", |c| c.ret(0)),
    ]);

const TRACK_KINDS: Keywords = Keywords {
    known: &["subtitles", "captions", "descriptions", "chapters", "metadata"],
    missing: Some("subtitles"),
    invalid: "metadata",
};

pub(super) static TRACK: Interface = element(
    "HTMLTrackElement",
    &[
        enumerated("kind", &TRACK_KINDS),
        urls(&["src"]),
        strings(&["srclang", "label"]),
        flag("default"),
        getter("track", in_text_tracks),
    ],
);

pub(super) static TEXT_TRACKS: Library =
    library!("html/text_tracks.js").globals(&["TextTrack", "TextTrackList"]).exposed(Exposure::Window);

fn in_text_tracks(c: &Call) -> Result {
    crate::cssom::delegate(c, &TEXT_TRACKS)
}

pub(super) static TIME_RANGES: Interface = Interface::new("TimeRanges").members(&[
    getter("length", |c| c.ret(0)),
    method("start", 1, no_such_range),
    method("end", 1, no_such_range),
]);

/// A number that the page may set, with its default and the event that follows a change.
const fn setting(name: &'static str, default: i64, event: &'static str) -> Member {
    let get: Native = |c| c.this.slot(c.member().name).map_or_else(|| c.ret(c.member().numbers[0]), Ok);
    attribute(name, get, |c| store(c, c.finite(0)?.into())).numbers([default, 0, 0]).key(event)
}

fn store(c: &Call, value: Value) -> Result {
    let Member { name, key: event, .. } = *c.member();
    if !event.is_empty() && c.get(&c.this, name)? != value {
        let target = c.this.clone();
        c.queue_task(move |cx| Event::new(event).fire(cx, &target).map(drop));
    }
    c.this.set_slot(name, value);
    c.ret(())
}

fn muted(c: &Call) -> Result {
    c.this.slot("muted").map_or_else(|| c.ret(c.dom().has_attr(c.node(), "muted")), Ok)
}

fn play(c: &Call) -> Result {
    let promise = c.settled_promise(Err(dom_error("NotAllowedError", "This runtime does not play media.")));
    // Pages often ignore the promise, and the refusal is no fault of theirs.
    c.mark_handled(&promise);
    Ok(promise)
}

fn no_ranges(c: &Call) -> Result {
    c.create(&TIME_RANGES, ())
}

fn no_such_range(_: &Call) -> Result {
    Err(dom_error("IndexSizeError", "There are no ranges."))
}

fn new_audio(c: &Call) -> Result {
    let source = c.optional::<String>(0)?;
    let audio = c.dom_mut().create_html_element(c.document, "audio");
    c.dom_mut().set_attr(audio, "preload", "auto");
    if let Some(source) = source {
        c.dom_mut().set_attr(audio, "src", &source);
    }
    c.construct_node(audio)
}
