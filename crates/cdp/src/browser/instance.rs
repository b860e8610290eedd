//! The `Browser` domain.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Browser, downloads, permissions};
use crate::call::{Call, Result, done, unknown};
use crate::target::Target;
use crate::{PRODUCT, PROTOCOL_VERSION};

pub fn handle(browser: &Browser, call: &Call) -> Result {
    match call.name() {
        "getVersion" => Ok(json!({
            "protocolVersion": PROTOCOL_VERSION,
            "product": PRODUCT,
            "revision": "",
            "userAgent": browser.settings.user_agent(),
            "jsVersion": "",
        })),
        "setDownloadBehavior" => downloads::set_behavior(browser, call),
        "grantPermissions" | "setPermission" | "resetPermissions" => permissions::handle(browser, call),
        "cancelDownload" => downloads::cancel(call),
        "getWindowForTarget" => {
            let target = match call.get::<Option<&str>>("targetId")? {
                Some(id) => browser.page(id)?,
                None => {
                    call.session.subject.target().cloned().ok_or("No web contents for the given target id")?
                }
            };
            Ok(json!({"windowId": target.window_id, "bounds": bounds(&target)}))
        }
        "getWindowBounds" => Ok(json!({"bounds": bounds(&*window(browser, call)?)})),
        // A window has no size of its own, but Playwright cannot open a page without this.
        "setWindowBounds" => window(browser, call).and_then(|_| done()),
        "close" if browser.settings.is_local => {
            call.answer(done());
            let sessions: Vec<_> = browser.registry().sessions.values().cloned().collect();
            sessions.iter().for_each(|session| session.connection.hang_up.notify_one());
            browser.closing.notify_one();
            done()
        }
        // A remote client may end only its own connection.
        "close" => {
            call.answer(done());
            call.session.connection.hang_up.notify_one();
            done()
        }
        _ => unknown(call),
    }
}

fn window(browser: &Browser, call: &Call) -> Result<Arc<Target>> {
    let id: u32 = call.get("windowId")?;
    browser
        .pages()
        .into_iter()
        .find(|page| page.window_id == id)
        .ok_or_else(|| "Browser window not found".into())
}

fn bounds(target: &Target) -> Value {
    let [width, height] = crate::page::emulation::viewport(target).map(|size| size as u32);
    json!({"left": 0, "top": 0, "width": width, "height": height, "windowState": "normal"})
}
