//! The main content of a page.
//!
//! The page is cut into blocks ([`layout`]). On a short or simple page its landmarks say which to keep
//! ([`landmarks`]); on any other, a learned [`model`] does.

mod completion;
mod essentials;
mod hints;
mod landmarks;
mod layout;
pub mod model;
mod selection;
mod series;
mod token;

use dom::NodeId;

use self::essentials::Essentials;
use self::hints::Markup;
use self::layout::Layout;
use self::model::Sample;
pub(crate) use self::selection::Selection;
use crate::Page;
use crate::text::Format;

/// The main content on one line. JSON and plain text are returned as they are.
pub fn main_text(page: &Page) -> String {
    content_text(page, Appetite::Exact)
}

/// The text of an element without the furniture in it; with no element, the main content as `read` has it.
pub fn clean_text(page: &Page, root: Option<NodeId>) -> String {
    let Some(root) = root else { return content_text(page, Appetite::Generous) };
    let layout = Layout::of(page, root);
    layout.join(&landmarks::unfurnished(page.dom, &layout, &Markup::of(page.dom, &layout)))
}

/// How to treat doubtful blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Appetite {
    /// Weigh noise and loss alike.
    Exact,
    /// Rather keep noise than lose content, and keep titles, tables and lists whole.
    Generous,
}

fn content_text(page: &Page, appetite: Appetite) -> String {
    match Format::of(page) {
        Format::Html => {
            let (layout, kept) = choose(page, appetite);
            layout.join(&kept)
        }
        Format::Verbatim(text) => text,
        Format::Feed(feed) => feed.text(),
        Format::Converted | Format::Xml => page.text(page.document),
    }
}

/// The page's blocks, and for each whether it is main content.
fn choose(page: &Page, appetite: Appetite) -> (Layout, Vec<bool>) {
    let layout = Layout::of(page, page.document);
    let (layout, markup, mut kept) = if landmarks::is_plain(&layout) {
        let markup = Markup::of(page.dom, &layout);
        let kept = landmarks::main_blocks(page.dom, &layout, &markup);
        (layout, markup, kept)
    } else {
        let sample = Sample::new(page, layout);
        let probabilities = model::SHIPPED.predict(&sample);
        let kept = match appetite {
            Appetite::Exact => sample.decide(&probabilities),
            Appetite::Generous => completion::generous(page.dom, &sample, &probabilities),
        };
        (sample.layout, sample.markup, kept)
    };
    if appetite == Appetite::Generous {
        Essentials::enforce(page, &layout, &markup, &mut kept);
    }
    (layout, kept)
}
