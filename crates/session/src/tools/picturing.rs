//! `screenshot`: the one tool that only Chrome can serve.

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effects, Handler, Tool};
use crate::config::FileAccess;
use crate::context::Context;
use crate::download::{Wanted, save};
use crate::error::{Error, ErrorKind, Result, from_tab};

pub(super) const SCREENSHOT: Tool = Tool {
    name: "screenshot",
    title: "Screenshot",
    group: "interaction",
    summary: "A PNG of the page or of an element. Needs Chrome.",
    details: "The page must be in Chrome: load it, or reload it, with engine: \"chrome\". Under engine: \"auto\", a page \
        that has not been acted on moves there by itself. Over MCP the picture is an image block, unless `path` is \
        given; otherwise it is a file, by default screenshot.png, which never replaces another.",
    example: r#"{"path":"page.png","full":true}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &["path"],
    handler: Handler::of::<Screenshot>(),
};

#[derive(Deserialize, JsonSchema)]
struct Screenshot {
    /// A file or folder.
    path: Option<String>,
    /// Only this element.
    r#ref: Option<String>,
    /// The whole page, not only what is in view.
    #[serde(default)]
    full: bool,
}

#[derive(Serialize)]
struct Taken {
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    bytes: usize,
    width: u32,
    height: u32,
}

impl Call for Screenshot {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        cx.loaded_page()?;
        if self.r#ref.is_none() && cx.may_escalate() {
            cx.move_to_chrome().map_err(from_tab)?;
            cx.advise("The page moved to Chrome, so earlier refs are stale.");
        }
        if !cx.page().is_mirrored() {
            let way_out =
                "a screenshot needs Chrome; reload with engine: \"chrome\" first, which makes no new request";
            return Err(Error::new(ErrorKind::Engine, way_out));
        }
        if shows_secret(cx) {
            return Err(Error::new(
                ErrorKind::Blocked,
                "the page shows a secret, which a picture cannot mask",
            ));
        }
        let element = self.r#ref.map(|written| cx.element(&written)).transpose()?;
        let picture = cx
            .chrome()
            .and_then(|mut chrome| Ok(chrome.screenshot(element, self.full)?))
            .map_err(from_tab)?;
        if picture.is_cut {
            cx.advise(format!(
                "Only the first {} by {} pixels fit in one picture.",
                picture.width, picture.height
            ));
        }
        let mut taken = Taken {
            ok: true,
            path: None,
            bytes: picture.png.len(),
            width: picture.width,
            height: picture.height,
        };
        if self.path.is_none() && cx.config.file_access != FileAccess::Anywhere {
            cx.call.image = Some(BASE64_STANDARD.encode(picture.png));
        } else {
            let file =
                Wanted::Held(Box::new(net::Response::local(cx.page().url(), "image/png", picture.png)));
            taken.path =
                Some(save(&cx.config, file, self.path.as_deref(), Some("screenshot.png".into()))?.path);
        }
        Ok(taken)
    }
}

/// In its text, or in a field other than a password's.
fn shows_secret(cx: &Context) -> bool {
    let shown = |page: &reader::Page| {
        let dom = page.dom;
        let is_plain = |&node: &dom::NodeId| {
            matches!(dom.tag(node), "input" | "textarea")
                && !matches!(dom.input_type(node).as_str(), "password" | "hidden")
        };
        let values = dom.flat_traverse(page.document).filter_map(|edge| match edge {
            dom::Edge::Open(node) if is_plain(&node) => Some(dom.value(node)),
            _ => None,
        });
        values
            .chain([page.text_up_to(page.body(), usize::MAX)])
            .any(|text| cx.secrets.mask(text.clone()) != text)
    };
    !cx.secrets.is_empty() && cx.page().read_each(shown).contains(&true)
}
