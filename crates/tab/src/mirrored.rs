//! Pages that a real browser runs. Such a page has its place in a tab and in history like any other, and its
//! documents are a copy that the browser's driver keeps up to date, so readers cannot tell the difference.

use browsing::{Source, TabId, Visit};
use net::Response;

use crate::error::Result;
use crate::{Page, Refresh, Tabs};

impl Page {
    pub fn is_mirrored(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.visit.mirrored)
    }
}

impl Tabs {
    /// Makes `response` a tab's page. A web page is left empty, for the copy; anything else is read as usual.
    pub fn commit_mirrored(&mut self, id: TabId, visit: Visit, response: Response) -> Result<&Page> {
        let source = Source::new(&self.agent, Visit { mirrored: true, ..visit }, response);
        self.clear(id)?;
        let tab = self.get_mut(id)?;
        tab.page.tab().page.set(tab.page.group.profile.next_page_id());
        // A challenge is known by what was served.
        tab.page.parse(source);
        if let Some(mut source) = tab.page.source.take_if(|source| source.body.can_have_scripts()) {
            let mut copy = tab.blank_page();
            let header = source.response.header("refresh");
            let refresh = Refresh::of(&tab.page.group.dom.borrow(), tab.page.document(), header);
            copy.refresh = refresh.filter(|refresh| !refresh.in_noscript);
            source.visit.landing = copy.tab().history.borrow().here();
            let document = copy.document();
            copy.group.tree.commit(&mut copy.group.dom.borrow_mut(), &copy.frame, document, &source, true);
            (copy.source, copy.challenge) = (Some(source), tab.page.challenge.take());
            tab.page = copy;
        }
        (tab.page.ran_scripts, tab.page.is_loading) = (true, false);
        Ok(&tab.page)
    }

    /// Leaves a tab with no page. Its history stays.
    pub fn clear(&mut self, id: TabId) -> Result<()> {
        let tab = self.get_mut(id)?;
        tab.leave();
        (tab.page, tab.came_back_from) = (tab.blank_page(), None);
        tab.page.group.tree.agent.client.clock().catch_up();
        Ok(())
    }
}
