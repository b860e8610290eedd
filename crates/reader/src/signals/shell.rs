//! Whether a page is a shell: a frame whose content is absent because scripts have not put it there.

use dom::NodeId;
use serde::Serialize;

use super::substance::{AMPLE_CHARS, Substance};
use crate::Page;
use crate::blockmap::{Density, Fill};
use crate::shared::strings::{head, quoted};

/// Up to here, text beside an empty root is a banner or a footer rather than the content.
const TRIMMING_CHARS: usize = 400;
/// Up to here, text beside a placeholder or an empty container is only its heading or a caption.
const CAPTION_CHARS: usize = 200;
const MANY_SCRIPTS: usize = 20;
/// A grid or a list waits for its data when it has this many places, and this share of them at most hold text.
const MIN_EMPTY_CELLS: usize = 20;
const MIN_EMPTY_ITEMS: usize = 30;
const MAX_FILLED_SHARE: f64 = 0.25;
const MIN_RAW_EXPRESSIONS: usize = 2;

/// How the document came to be as it is.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub status: u16,
    pub scripts: Scripts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scripts {
    NotRun,
    Ran,
    /// One of them failed for want of an API that a browser has.
    Stopped,
}

#[derive(Clone, Debug, Default)]
pub struct Shell {
    /// Goes into the BlockMap's density.
    pub flags: ShellFlags,
    pub browser_route: Option<BrowserRoute>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct ShellFlags {
    pub thin_shell: bool,
    pub script_heavy_shell: bool,
    pub likely_js_filled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub http_error_status: Option<u16>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shell_signals_suppressed: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct BrowserRoute {
    pub needed: bool,
    pub reason: RouteReason,
    pub confidence: f64,
    pub evidence: Vec<String>,
    pub hint: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RouteReason {
    ThinShell,
    ScriptHeavyShell,
    RenderedResultRequired,
    EnableJsInterstitial,
    /// The content is only a canvas, which no script will turn into text.
    CanvasOrMapUi,
    PrimaryHeadingUnresolved,
}

/// Before scripts, any sign of missing content on a short page counts. After them, a short page is
/// taken to be meant so, unless it is still blank, an empty root or a placeholder, or they were stopped.
pub fn shell(page: &Page, density: &Density, load: Load) -> Shell {
    if load.status >= 400 {
        let flags = ShellFlags {
            http_error_status: Some(load.status),
            shell_signals_suppressed: true,
            ..Default::default()
        };
        return Shell { flags, browser_route: None };
    }
    // Without a script, nothing more is coming: the page is simply short.
    if density.script_tags == density.json_scripts {
        return Shell::default();
    }
    let substance = Substance::of(page);
    let verdict = match load.scripts {
        _ if substance.prose_chars >= AMPLE_CHARS => None,
        Scripts::Ran => unfinished(&substance),
        Scripts::Stopped if is_only_a_frame(&substance) => {
            unfinished(&substance).or(Some(RouteReason::RenderedResultRequired))
        }
        _ => unfinished(&substance).or_else(|| awaits_scripts(&substance, density)),
    };
    let Some(reason) = verdict else { return Shell::default() };
    let thin_shell = matches!(reason, RouteReason::ThinShell | RouteReason::EnableJsInterstitial);
    let script_heavy_shell = thin_shell && density.script_tags >= MANY_SCRIPTS;
    let reason = match reason {
        RouteReason::ThinShell if script_heavy_shell && !is_blank(&substance) => {
            RouteReason::ScriptHeavyShell
        }
        _ => reason,
    };
    let likely_js_filled = reason != RouteReason::CanvasOrMapUi;
    Shell {
        flags: ShellFlags { thin_shell, script_heavy_shell, likely_js_filled, ..Default::default() },
        browser_route: Some(BrowserRoute {
            needed: true,
            reason,
            confidence: if thin_shell { 0.9 } else { 0.7 },
            evidence: evidence(page, &substance, density),
            hint: hint(reason, load),
        }),
    }
}

fn is_blank(page: &Substance) -> bool {
    page.content_chars + page.chrome_chars + page.objects == 0
}

/// An app's title and toolbar, around a place that nothing has filled.
fn is_only_a_frame(page: &Substance) -> bool {
    page.prose_chars <= CAPTION_CHARS && page.has_empty_block
}

/// Signs that hold whether or not scripts have run.
fn unfinished(page: &Substance) -> Option<RouteReason> {
    let has_no_content = page.content_chars + page.objects == 0;
    let is_caption = page.content_chars <= CAPTION_CHARS;
    let is_empty = is_blank(page)
        || (page.empty_mount.is_some() && page.content_chars <= TRIMMING_CHARS)
        || (has_no_content && (page.placeholder.is_some() || page.script_notice.is_some()));
    if page.canvases > 0 && is_caption && page.objects == 0 && page.empty_mount.is_none() {
        Some(RouteReason::CanvasOrMapUi)
    } else if is_empty && page.script_notice.is_some() && page.empty_mount.is_none() {
        Some(RouteReason::EnableJsInterstitial)
    } else if is_empty {
        Some(RouteReason::ThinShell)
    } else if page.heading_is_placeholder && page.content_chars <= TRIMMING_CHARS {
        Some(RouteReason::PrimaryHeadingUnresolved)
    } else {
        (page.placeholder.is_some() && is_caption && page.objects == 0)
            .then_some(RouteReason::RenderedResultRequired)
    }
}

/// Signs that mean something only while scripts have yet to run.
fn awaits_scripts(page: &Substance, density: &Density) -> Option<RouteReason> {
    let is_caption = page.content_chars <= CAPTION_CHARS;
    if page.script_notice.is_some() && is_caption && page.objects == 0 {
        Some(RouteReason::EnableJsInterstitial)
    } else if page.content_chars + page.objects == 0 && page.has_room {
        Some(RouteReason::ThinShell)
    } else {
        let waits = (page.empty_mount.is_some() && page.content_chars < AMPLE_CHARS)
            || (page.has_empty_main && page.prose_chars <= TRIMMING_CHARS)
            || (is_caption && page.empty_container.is_some())
            || (page.content_chars <= TRIMMING_CHARS && page.placeholder.is_some())
            || page.raw_expressions >= MIN_RAW_EXPRESSIONS
            || (page.content_chars <= TRIMMING_CHARS && empty_places(density).is_some());
        waits.then_some(RouteReason::RenderedResultRequired)
    }
}

fn empty_places(density: &Density) -> Option<(Fill, &'static str)> {
    [(density.td, MIN_EMPTY_CELLS, "table cells"), (density.li, MIN_EMPTY_ITEMS, "list items")]
        .into_iter()
        .find_map(|(fill, least, noun)| {
            fill.filter(|fill| fill.total >= least && fill.ratio <= MAX_FILLED_SHARE).map(|fill| (fill, noun))
        })
}

fn evidence(page: &Page, substance: &Substance, density: &Density) -> Vec<String> {
    let name = |node: NodeId| match page.dom.attr(node, "id") {
        Some(id) => format!("#{}", head(id, 40)),
        None => format!("<{}>", head(page.dom.local_name(node), 40)),
    };
    let signs = [
        Some(format!(
            "{} characters of content beside {} scripts",
            substance.content_chars, density.script_tags
        )),
        substance.empty_mount.or(substance.empty_container).map(|node| format!("{} is empty", name(node))),
        substance.placeholder.as_deref().map(|text| format!("placeholder {}", quoted(text))),
        substance.script_notice.as_deref().map(|text| format!("notice {}", quoted(text))),
        empty_places(density)
            .map(|(fill, noun)| format!("{} of {} {noun} hold text", fill.filled, fill.total)),
        (substance.raw_expressions > 0)
            .then(|| format!("{} unfilled template expressions", substance.raw_expressions)),
        (substance.canvases > 0).then(|| "the page draws on a canvas".to_owned()),
    ];
    signs.into_iter().flatten().collect()
}

fn hint(reason: RouteReason, load: Load) -> &'static str {
    match reason {
        RouteReason::CanvasOrMapUi => {
            "The content is pixels. Look for its data in network_stores, or use a real browser."
        }
        _ if load.scripts != Scripts::NotRun => {
            "Scripts ran, but the content did not appear. Try settle, or use a real browser."
        }
        _ => "Scripts fill in this page. Navigate again with exec_scripts.",
    }
}
