//! Where a navigation takes place: within the document, in a frame, or by leaving the page.
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate>

use std::rc::Rc;

use dom::{Method, Navigation};
use url::Position;

use super::{Name, history};
use crate::bindings::*;
use crate::{Leave, frames};

impl Realm {
    /// Starts a navigation that a link, a form or a script asked for.
    pub fn navigate(&self, navigation: Navigation) {
        let Some(source) = self.page.realm_of(navigation.source).filter(|source| source.is_active()) else {
            return;
        };
        let target = choose_window(&source, &navigation.target);
        let url = &navigation.url;
        match target {
            Some(window) if url.scheme() == "javascript" => run_javascript_url(&source, &window, url),
            Some(window) if is_fragment_change(&window, &navigation) => {
                history::go_to_fragment(&window, navigation.url, navigation.replace)
            }
            Some(window) if navigation.download.is_none() && frames::parent(&window).is_some() => {
                frames::navigate(&window, navigation)
            }
            _ => {
                // Only a user's action may open a window, save a file, or take the page from a foreign frame.
                let is_ordinary = target.is_some_and(|top| top.origin() == source.origin())
                    && navigation.download.is_none()
                    && matches!(url.scheme(), "http" | "https");
                if is_ordinary || (self.page.user_is_acting.get() && url.scheme() != "javascript") {
                    self.page.leaving.replace(Some(Leave::To(Box::new(navigation))));
                }
            }
        }
    }
}

/// `None` for a new window. <https://html.spec.whatwg.org/multipage/document-sequences.html#the-rules-for-choosing-a-navigable>
fn choose_window(source: &Rc<Realm>, name: &str) -> Option<Rc<Realm>> {
    match name.to_ascii_lowercase().as_str() {
        "" | "_self" => Some(source.clone()),
        "_parent" => frames::parent(source).or_else(|| Some(source.clone())),
        "_top" => Some(source.page.top()),
        "_blank" => None,
        _ => source.page.realms().into_iter().find(|window| *window.state::<Name>().0.borrow() == name),
    }
}

fn is_fragment_change(window: &Realm, navigation: &Navigation) -> bool {
    let is_plain_get = navigation.method == Method::Get && navigation.download.is_none();
    is_plain_get
        && navigation.url.fragment().is_some()
        && navigation.url[..Position::AfterQuery] == window.url()[..Position::AfterQuery]
}

fn run_javascript_url(source: &Realm, window: &Realm, url: &url::Url) {
    if source.origin() == window.origin() && window.dom().info(window.document).scripting {
        let code = percent_encoding::percent_decode_str(&url.as_str()["javascript:".len()..])
            .decode_utf8_lossy()
            .into_owned();
        window.queue_task(move |cx| {
            cx.run_script(&code, &cx.url());
            Ok(())
        });
    }
}

pub fn reload(window: &Realm) {
    if frames::parent(window).is_some() {
        frames::navigate(window, Navigation::get(window.url(), window.document));
    } else if window.is_active() {
        window.page.leaving.replace(Some(Leave::Reload));
    }
}

/// `window.open`. A new window becomes the session's page, so the opener gets `null`, as with `noopener`.
pub fn open(c: &Call) -> Result {
    let (written, name) = (
        c.optional::<String>(0)?.unwrap_or_default(),
        c.optional::<String>(1)?.filter(|name| !name.is_empty()),
    );
    let target = name.unwrap_or_else(|| "_blank".into());
    let window = choose_window(&c.handle(), &target);
    if !written.is_empty() {
        let url = c
            .parse_url(&written)
            .ok_or_else(|| dom_error("SyntaxError", format!("'{written}' is not a valid URL.")))?;
        c.navigate(Navigation { target, ..Navigation::get(url, c.document) });
    }
    window.map_or(Ok(Value::NULL), |window| frames::window_as_seen(c, &window))
}
