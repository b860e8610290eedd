//! Links, forms and interactive elements on pages without scripts.

mod activation;
mod controls;
mod encoding;
mod validation;

use unbrowser_dom::{Activation, Dom, Navigation, NodeId, ParseLimits, RefCounter};

fn page(html: &str) -> Dom {
    let mut dom = Dom::new(RefCounter::default());
    let document = dom.document();
    dom.info_mut(document).url = "http://site.test/dir/page?old=1".parse().unwrap();
    dom.parse_html(document, html, ParseLimits::default());
    dom
}

fn id(dom: &Dom, id: &str) -> NodeId {
    dom.element_by_id(dom.document(), id).unwrap_or_else(|| panic!("no #{id}"))
}

fn click(dom: &mut Dom, target: &str) -> Activation {
    dom.activate(id(dom, target))
}

fn navigation(activation: Activation) -> Navigation {
    match activation {
        Activation::Navigate(navigation) => navigation,
        other => panic!("expected a navigation, got {other:?}"),
    }
}

/// The entries of `#f`, as `name=value&...` without escapes.
fn sent(dom: &Dom) -> String {
    let entries = dom.form_entries(id(dom, "f"), None);
    entries.iter().map(|entry| format!("{}={}", entry.name, entry.as_text())).collect::<Vec<_>>().join("&")
}
