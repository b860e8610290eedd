//! Where a link or form of a static page lands: in a frame, in the page, or outside the web.

use dom::{Dom, Navigation, NodeId};

use crate::browser::Browser;
use crate::error::Result;
use crate::navigation::Visit;
use crate::page::frames;

impl Browser {
    pub(super) fn follow(&mut self, navigation: Navigation) -> Result<()> {
        let frame = target_frame(&self.page.dom.borrow(), &navigation);
        match frame.filter(|_| matches!(navigation.url.scheme(), "http" | "https")) {
            Some(frame) => self.navigate_frame(frame, navigation),
            None => self.plan(navigation)?.map_or(Ok(()), |visit| self.go(visit)),
        }
    }

    fn navigate_frame(&mut self, frame: NodeId, navigation: Navigation) -> Result<()> {
        let visit = self.visit_for(navigation)?;
        let response = self.fetch_visit(&Visit { destination: net::Destination::Frame, ..visit })?;
        self.show_in_frame(frame, &response);
        Ok(())
    }
}

/// <https://html.spec.whatwg.org/multipage/document-sequences.html#the-rules-for-choosing-a-navigable>.
/// A session has one window, so a new window takes its place; `back` returns.
fn target_frame(dom: &Dom, navigation: &Navigation) -> Option<NodeId> {
    let own_frame = dom.frame_element(navigation.source);
    match navigation.target.to_ascii_lowercase().as_str() {
        "" | "_self" => own_frame,
        "_parent" => dom.frame_element(dom.owner(own_frame?)),
        "_top" | "_blank" => None,
        _ => frames::documents(dom)
            .into_iter()
            .flat_map(|document| frames::frames_in(dom, document))
            .find(|&frame| dom.attr(frame, "name") == Some(&navigation.target)),
    }
}
