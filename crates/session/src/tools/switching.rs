//! `tabs`: which tabs there are, and which is current.

use browsing::{ScriptMode, TabId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effects, Handler, Tool};
use crate::context::Context;
use crate::error::{Error, Result, from_tab};
use crate::nav::{Nav, describe};
use crate::plain;
use crate::strings::shorten;
use crate::urls::absolute_url;

const MAX_TITLE_CHARS: usize = 80;
const MAX_URL_CHARS: usize = 200;

pub(super) const TABS: Tool = Tool {
    name: "tabs",
    title: "Tabs",
    group: "interaction",
    summary: "List the tabs, after opening, selecting or closing one.",
    details: "Tabs share cookies and localStorage; each has its own history, sessionStorage and refs. A window that \
        an action opens becomes current. A tab that is opened here keeps the current one's choice of scripts.",
    example: r#"{"select":"t1"}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &["select"],
    handler: Handler::of::<Tabs>(),
};

#[derive(Deserialize, JsonSchema)]
struct Tabs {
    /// A URL to load in a new tab.
    open: Option<String>,
    /// The tab to make current, such as t1.
    select: Option<String>,
    /// The tab to close.
    close: Option<String>,
}

#[derive(Serialize)]
struct Listing {
    tabs: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    tab: String,
    url: String,
    title: String,
    current: bool,
}

impl Call for Tabs {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let escalation = self.switch(cx)?.and_then(|opened| opened.advice.escalation);
        escalation.inspect(|escalation| cx.advise(escalation.hint));
        Ok(Listing { tabs: list(cx) })
    }

    fn tell(self, cx: &mut Context) -> Result<String> {
        let opened = self.switch(cx)?;
        let line = |Listed { tab, url, title, current }| {
            let mark = if current { " (current)" } else { "" };
            format!("{tab}{mark} {} {}", plain::quoted(&title, MAX_TITLE_CHARS), shorten(&url, MAX_URL_CHARS))
        };
        Ok(match opened {
            Some(nav) => {
                plain::view(cx, &nav, None, &[(format!("Now in tab {}.", cx.page().tab().id), None)])
            }
            None => plain::list(list(cx).into_iter().map(line)),
        })
    }
}

impl Tabs {
    /// Gives the page that it opened, if it did.
    fn switch(self, cx: &mut Context) -> Result<Option<Nav>> {
        match (self.open, self.select, self.close) {
            (None, None, None) => {}
            (Some(url), None, None) => return open(cx, &url).map(Some),
            (None, Some(tab), None) => cx.tabs.select(tab_id(&tab)?).map_err(from_tab)?,
            (None, None, Some(tab)) => cx.tabs.close(tab_id(&tab)?).map_err(from_tab)?,
            _ => return Err(Error::invalid_params("tabs: give only one of `open`, `select` and `close`")),
        }
        Ok(None)
    }
}

fn list(cx: &Context) -> Vec<Listed> {
    let listed = |tab: &tab::Tab| Listed {
        tab: tab.id().to_string(),
        url: tab.page.url().into(),
        title: tab.page.title(),
        current: tab.id() == cx.page().tab().id,
    };
    cx.tabs.all().iter().map(listed).collect()
}

/// A page that does not load leaves no empty tab behind.
fn open(cx: &mut Context, url: &str) -> Result<Nav> {
    let earlier = cx.page().tab().id;
    let scripts = match cx.page().source {
        Some(_) => cx.page().tab().history.borrow().script_mode(),
        None => ScriptMode::new(false, cx.call.wants_text),
    };
    let visit = cx.visit(absolute_url(url)?, scripts);
    let tab = cx.tabs.open().map_err(from_tab)?;
    cx.go(visit).inspect_err(|_| drop(cx.tabs.close(tab).and_then(|()| cx.tabs.select(earlier))))?;
    describe(cx, false)
}

fn tab_id(written: &str) -> Result<TabId> {
    let number = written.trim().trim_start_matches('t').parse();
    number
        .map(TabId)
        .map_err(|_| Error::invalid_params(format!("{written:?} is not a tab; tabs are t1, t2 and so on")))
}
