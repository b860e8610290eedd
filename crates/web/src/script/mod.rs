//! Loading a document and its scripts. <https://html.spec.whatwg.org/multipage/scripting.html#script-processing-model>
//!
//! `loading` drives the parser and the document's readiness, `element` decides when each script runs, and
//! `sources` fetches their text, often ahead of need thanks to `preload` and `specifiers`.

mod element;
mod evaluate;
mod import_map;
mod loading;
pub(crate) mod modules;
mod preload;
mod sheets;
mod sources;
mod specifiers;
mod write;

pub use self::evaluate::{Evaluation, ScriptError};
pub(crate) use self::loading::{LoadDelay, Loading, abandon_parsing, load_document, resume_parsing};
use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .partials(&[
        ("Document", loading::DOCUMENT),
        ("Document", write::DOCUMENT),
        ("HTMLScriptElement", element::MEMBERS),
    ])
    .effects(|cx, effects| {
        sheets::follow(cx, effects);
        element::follow(cx, effects);
    });

impl Realm {
    /// Runs a classic script, and reports what it throws.
    pub fn run_script(&self, source: &str, url: &url::Url) {
        self.run_guarded(&mut || self.evaluate_script(source, url));
    }

    pub(crate) fn evaluate_script(&self, source: &str, url: &url::Url) -> Result {
        crate::window::prepare_for(self, source)?;
        crate::absent::remember_source(self, url.as_str(), source.into());
        self.run(self.page.host.code_cache.script(self, url.as_str(), source)?)
    }
}
