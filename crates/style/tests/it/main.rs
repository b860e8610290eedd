//! The cascade, computed values and boxes, through the public interface.

mod appearance;
mod cascade;
mod layout;
mod values;

use dom::{DocumentInfo, Dom, NodeId, ParseLimits, RefCounter, Url};
use unbrowser_style::{Concealment, Styles};

struct Page {
    dom: Dom,
    styles: Styles,
}

impl Page {
    fn new(html: &str) -> Page {
        let mut dom = Dom::new(RefCounter::default());
        let document = dom.document();
        let DocumentInfo { url: page_url, declarative_shadow_roots, .. } = dom.info_mut(document);
        (*page_url, *declarative_shadow_roots) = (url(""), true);
        dom.parse_html(document, &format!("<!doctype html>{html}"), ParseLimits::default());
        Page { dom, styles: Styles::new() }
    }

    /// The element with that id, in any tree.
    fn node(&self, id: &str) -> NodeId {
        let mut all = self.dom.composed_descendants(self.dom.document());
        all.find(|&node| self.dom.attr(node, "id") == Some(id)).unwrap_or_else(|| panic!("no #{id}"))
    }

    fn value(&self, id: &str, property: &str) -> String {
        self.styles.computed_value(&self.dom, self.node(id), property)
    }

    fn concealment(&self, id: &str) -> Concealment {
        self.styles.concealment(&self.dom, self.node(id))
    }
}

fn url(path: &str) -> Url {
    Url::parse("http://site.test/").unwrap().join(path).unwrap()
}
