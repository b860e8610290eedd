//! `tabs`: which tabs there are, and which is current.

use browsing::TabId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effects, Handler, Tool};
use crate::context::Context;
use crate::error::{Error, Result, from_tab};
use crate::nav::describe;
use crate::urls::absolute_url;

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
        match (self.open, self.select, self.close) {
            (None, None, None) => {}
            (Some(url), None, None) => open(cx, &url)?,
            (None, Some(tab), None) => cx.tabs.select(tab_id(&tab)?).map_err(from_tab)?,
            (None, None, Some(tab)) => cx.tabs.close(tab_id(&tab)?).map_err(from_tab)?,
            _ => return Err(Error::invalid_params("tabs: give only one of `open`, `select` and `close`")),
        }
        let listed = |tab: &tab::Tab| Listed {
            tab: tab.id().to_string(),
            url: tab.page.url().into(),
            title: tab.page.title(),
            current: tab.id() == cx.page().tab().id,
        };
        Ok(Listing { tabs: cx.tabs.all().iter().map(listed).collect() })
    }
}

/// A page that does not load leaves no empty tab behind.
fn open(cx: &mut Context, url: &str) -> Result<()> {
    let (earlier, scripts) = (cx.page().tab().id, cx.page().tab().history.borrow().script_mode());
    let visit = cx.visit(absolute_url(url)?, scripts);
    let tab = cx.tabs.open().map_err(from_tab)?;
    cx.go(visit).inspect_err(|_| drop(cx.tabs.close(tab).and_then(|()| cx.tabs.select(earlier))))?;
    let escalation = describe(cx, false)?.advice.escalation;
    escalation.inspect(|escalation| cx.advise(escalation.hint));
    Ok(())
}

fn tab_id(written: &str) -> Result<TabId> {
    let number = written.trim().trim_start_matches('t').parse();
    number
        .map(TabId)
        .map_err(|_| Error::invalid_params(format!("{written:?} is not a tab; tabs are t1, t2 and so on")))
}
