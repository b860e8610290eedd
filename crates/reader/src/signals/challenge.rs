//! Tells a wall from a page. Walls are reported, never solved.

use memchr::memmem;
use serde::Serialize;

use super::gate::Sparse;
use super::vendors::{Proof, VENDORS, Vendor};
use crate::Page;
use crate::shared::strings::mentions;

/// A page with more text than this has something to say of its own, unless its status refuses.
const GATE_TEXT_BYTES: usize = 700;
/// Up to here, the text is no more than a gate's instructions, so a phrase counts anywhere in it.
const INSTRUCTION_BYTES: usize = 300;
/// Up to here, a page is as good as blank.
const BLANK_TEXT_BYTES: usize = 100;
/// A headline is about its phrase when it has at most this much besides.
const HEADLINE_SLACK_BYTES: usize = 40;

/// What a gate asks, which a story might too.
const HUMAN_QUESTIONS: &[&str] = &[
    "are you a human",
    "are you a robot",
    "are you human",
    "human verification",
    "not a bot",
    "not a robot",
    "robot check",
    "robot or human",
];
const HUMAN_CHECKS: &[&str] = &[
    "bots use duckduckgo too",
    "confirm you are human",
    "enter the characters you see",
    "prove you are human",
    "verify that you are human",
    "verify you are a human",
    "verify you are human",
    "verify you're human",
    "verifying you are human",
];
const INTERSTITIALS: &[&str] = &[
    "checking if the site connection is secure",
    "checking your browser",
    "pardon our interruption",
    "unusual traffic",
    "verifying your browser",
];
/// These mean a wall only when the status refuses the request.
const DENIALS: &[&str] = &[
    "automated access",
    "automated queries",
    "automated requests",
    "captcha",
    "ddos protection",
    "request has been blocked",
    "request was blocked",
    "you have been blocked",
];
/// A site may ask for patience in its own words, but not with this as a refusal's whole title.
const WAITING_ROOM: &str = "just a moment";
const PRESS_AND_HOLD: &[&str] = &["press & hold", "press and hold"];

/// The response that a document came in.
#[derive(Clone, Copy)]
pub struct Served<'a> {
    pub status: u16,
    /// Looks up a header by its lower-case name.
    pub header: &'a dyn Fn(&str) -> Option<String>,
    /// The decoded body.
    pub source: &'a str,
}

#[derive(Clone, Debug, Serialize)]
pub struct Challenge {
    pub blocked: bool,
    pub provider: &'static str,
    pub confidence: f64,
    pub status: u16,
    pub matched: Vec<String>,
    pub clearance_cookie: Option<&'static str>,
    pub reason: String,
    pub hint: String,
}

/// A vendor's header is proof. Anything in the body counts only if the page has little else to show.
pub fn challenge(page: &Page, served: Served) -> Option<Challenge> {
    if let Some((vendor, header)) =
        VENDORS.iter().find_map(|vendor| Some((vendor, by_header(vendor, served)?)))
    {
        return Some(Challenge::from_vendor(vendor, 0.99, vec![header], served.status));
    }
    let sparse = Sparse::of(page.dom, page.document)?;
    let is_html =
        (served.header)("content-type").is_none_or(|kind| kind.to_ascii_lowercase().contains("html"));
    if !is_html && !refuses(served.status) {
        return None;
    }

    if let Some((vendor, signs)) =
        VENDORS.iter().find_map(|vendor| Some((vendor, by_signs(vendor, served, &sparse)?)))
    {
        return Some(Challenge::from_vendor(vendor, 0.95, signs, served.status));
    }
    let (provider, confidence, sign) = unbranded(&sparse, served.status).filter(|_| is_html)?;
    let reason = "The page is a check against robots, not the content that was asked for.".to_owned();
    Some(Challenge::new(provider, confidence, vec![sign.to_owned()], served.status, reason, None))
}

impl Challenge {
    fn from_vendor(vendor: &Vendor, confidence: f64, matched: Vec<String>, status: u16) -> Challenge {
        let reason = format!("{} answered with a challenge or a block in place of the page.", vendor.name);
        Challenge::new(vendor.provider, confidence, matched, status, reason, vendor.clearance_cookie)
    }

    fn new(
        provider: &'static str,
        confidence: f64,
        matched: Vec<String>,
        status: u16,
        reason: String,
        clearance_cookie: Option<&'static str>,
    ) -> Challenge {
        let cookies = clearance_cookie.map_or("its cookies".to_owned(), |name| format!("its {name} cookie"));
        let hint = format!(
            "Challenges are not solved here. Use another source, or have the user open the URL in a real \
             browser and pass on {cookies} with state_import or cookies_set."
        );
        Challenge { blocked: true, provider, confidence, status, matched, clearance_cookie, reason, hint }
    }
}

/// The statuses that walls use. 404, 422, 500 and their like are the site's own errors.
fn refuses(status: u16) -> bool {
    matches!(status, 202 | 401 | 403 | 405 | 406 | 412 | 418 | 428 | 429 | 503 | 999)
}

fn by_header(vendor: &Vendor, served: Served) -> Option<String> {
    let (name, values) = vendor.header?;
    let value = (served.header)(name)?;
    match values.iter().find(|wanted| wanted.eq_ignore_ascii_case(value.trim())) {
        Some(value) => Some(format!("{name}: {value}")),
        None => (values.is_empty() && refuses(served.status)).then(|| name.to_owned()),
    }
}

fn by_signs(vendor: &Vendor, served: Served, page: &Sparse) -> Option<Vec<String>> {
    let is_refused = refuses(served.status) && (served.status != 429 || vendor.uses_429);
    let is_nearly_blank = page.text.len() <= BLANK_TEXT_BYTES;
    let applies = |proof: Proof, sign: &str| match proof {
        // A page that merely writes about a wall has the sign in its text.
        Proof::Alone => is_refused || is_nearly_blank || !mentions(&page.text, &[sign]),
        Proof::WithRefusal => is_refused,
        Proof::WhenBlank if is_refused => is_nearly_blank,
        Proof::WhenBlank => page.text.is_empty() && page.fields == 0 && !page.has_mount,
    };
    let is_present = |sign: &&str| memmem::find(served.source.as_bytes(), sign.as_bytes()).is_some();
    let mut signs = vendor.signs.iter();
    let (_, found) =
        signs.find(|(proof, signs)| applies(*proof, signs[0]) && signs.iter().all(is_present))?;
    Some(found.iter().map(|&sign| sign.to_owned()).collect())
}

/// A wall of no known vendor: its provider, our confidence, and the sign of it.
fn unbranded(page: &Sparse, status: u16) -> Option<(&'static str, f64, &'static str)> {
    let is_refused = refuses(status);
    let is_site_error = status == 429 || (status >= 400 && !is_refused);
    if is_site_error || page.fields > 0 || !(is_refused || page.text.len() <= GATE_TEXT_BYTES) {
        return None;
    }
    let in_headline = |phrase: &str| {
        let is_about =
            |line: &String| line.contains(phrase) && line.len() <= phrase.len() + HEADLINE_SLACK_BYTES;
        page.headlines.iter().any(is_about)
    };
    let says = |phrases: &[&'static str], anywhere: bool| {
        phrases.iter().copied().find(|phrase| in_headline(phrase) || (anywhere && page.text.contains(phrase)))
    };
    let is_instruction = is_refused || page.text.len() <= INSTRUCTION_BYTES;
    let is_waiting_room = page.headlines.iter().any(|line| line.trim_end_matches(['.', '…']) == WAITING_ROOM);
    let by_wording = [
        ("press_hold", says(PRESS_AND_HOLD, true).filter(|_| is_refused || page.text.contains("human"))),
        (
            "generic_human_verification",
            says(HUMAN_CHECKS, is_instruction).or(says(HUMAN_QUESTIONS, is_refused)),
        ),
        ("interstitial", says(INTERSTITIALS, is_instruction)),
        (
            "interstitial",
            says(DENIALS, true).or(is_waiting_room.then_some(WAITING_ROOM)).filter(|_| is_refused),
        ),
    ];
    let found =
        page.widget.or_else(|| by_wording.into_iter().find_map(|(provider, sign)| Some((provider, sign?))));
    let is_bare_script =
        is_refused && status != 401 && page.text.is_empty() && page.has_scripts && !page.has_mount;
    match found {
        Some((provider, sign)) => Some((provider, if is_refused { 0.85 } else { 0.75 }, sign)),
        None => is_bare_script.then_some(("unknown_block", 0.5, "a refusal that holds only a script")),
    }
}
