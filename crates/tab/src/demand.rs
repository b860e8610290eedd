//! With scripts on demand: what a page that has not run them shows of needing them.

use dom::{Dom, InputType, NodeId};

/// A page with more text than this is not merely a notice or a hand-over.
const SHORT_PAGE_CHARS: usize = 1500;
const ASKING_WORDS: [&str; 8] =
    ["enabl", "activ", "aktiv", "requir", "need", "turn on", "disabled", "without"];
/// The starts of attributes through which markup gives a link to a script.
const SCRIPT_ATTRIBUTES: [&str; 12] = [
    "on",
    "@",
    "v-on",
    "x-on",
    "hx-",
    "ng-click",
    "wire:",
    "phx-",
    "up-",
    "aria-controls",
    "aria-expanded",
    "aria-haspopup",
];
/// The same for the words of `data-` attributes, as Rails, Turbo, Bootstrap and their kin have them.
const SCRIPT_DATA_WORDS: [&str; 12] = [
    "method", "confirm", "remote", "toggle", "modal", "action", "url", "hx", "frame", "stream", "dismiss",
    "popup",
];

/// Whether the page says that it needs its scripts, or is a form that they are to send.
pub(crate) fn asks_for_scripts(page: &reader::Page) -> bool {
    let dom = page.dom;
    let tagged = |tag| dom.metadata_tagged(page.document, tag);
    let mut forms = dom.descendants(page.document).filter(|&node| dom.tag(node) == "form");
    if tagged("script").next().is_none() && !dom.has_attr(page.body(), "onload") {
        return false;
    }
    let text = page.text_up_to(page.body(), SHORT_PAGE_CHARS + 1);
    let is_short = text.chars().count() <= SHORT_PAGE_CHARS;
    tagged("noscript").any(|notice| asks(&dom.text_content(notice)))
        || (is_short && (asks(&text) || forms.any(|form| sends_itself(dom, form))))
}

fn asks(text: &str) -> bool {
    let is_plea = |sentence: &str| {
        sentence.contains("javascript") && ASKING_WORDS.iter().any(|word| sentence.contains(word))
    };
    text.to_lowercase().split(['.', '!']).any(is_plea)
}

/// As those of SAML and OpenID Connect's `form_post` do: it has data, and nothing for a user but a fallback button.
fn sends_itself(dom: &Dom, form: NodeId) -> bool {
    let controls = dom.form_controls(form);
    let is_hidden = |&control: &NodeId| dom.input_type(control) == InputType::Hidden;
    let is_fallback = |&control: &NodeId| dom.is_submit_button(control) || dom.tag(control) == "fieldset";
    controls.iter().any(is_hidden)
        && controls.iter().all(|control| is_hidden(control) || is_fallback(control))
}

fn script_attribute(dom: &Dom, element: NodeId) -> Option<&str> {
    let is_for_script = |name: &&str| match name.strip_prefix("data-") {
        Some(data) => data.split('-').any(|word| SCRIPT_DATA_WORDS.contains(&word)),
        None => SCRIPT_ATTRIBUTES.iter().any(|start| name.starts_with(start)),
    };
    dom.attrs(element).iter().map(|attr| &*attr.name.local).find(is_for_script)
}

/// What says that a click on `node` is meant for a script, although it has a default action too.
pub(crate) fn sign_on_control(dom: &Dom, node: NodeId) -> Option<String> {
    let control = dom.flat_path(node).find(|&node| dom.has_activation_behavior(node))?;
    match script_attribute(dom, control) {
        Some(name) => Some(format!("the element has {name:.40}")),
        None if dom.is_submit_button(control) => sign_on_form(dom, dom.form_owner(control)?),
        None => matches!(dom.link_href(control)?, "" | "#" | "#!").then(|| "the link leads nowhere".into()),
    }
}

/// What says that a script is to send `form`.
pub(crate) fn sign_on_form(dom: &Dom, form: NodeId) -> Option<String> {
    let method = dom.attr(form, "method").map(str::to_ascii_lowercase);
    let has_names = || dom.form_controls(form).into_iter().any(|control| dom.has_attr(control, "name"));
    match (script_attribute(dom, form), method.as_deref(), dom.attr(form, "action")) {
        (Some(name), ..) => Some(format!("the form has {name:.40}")),
        (_, Some(method @ ("put" | "patch" | "delete")), _) => {
            Some(format!("only a script can send a form by {}, so it went as a GET", method.to_uppercase()))
        }
        (_, None, None | Some("" | "#")) => Some("the form has neither action nor method".into()),
        (_, _, None) if !has_names() => Some("the form's fields have no names".into()),
        _ => None,
    }
}

/// Whether a click on `node` follows a link to another page, with no sign that a script would step in.
pub(crate) fn is_in_ordinary_link(dom: &Dom, node: NodeId) -> bool {
    let is_plain = |node| script_attribute(dom, node).is_none();
    let Some(link) = dom.flat_path(node).find(|&node| dom.has_activation_behavior(node) || !is_plain(node))
    else {
        return false;
    };
    let leads_away = |navigation: dom::Navigation| {
        matches!(navigation.url.scheme(), "http" | "https")
            && matches!(navigation.target.as_str(), "" | "_self" | "_top" | "_blank")
            && browsing::without_fragment(&navigation.url) != browsing::without_fragment(&dom.info(link).url)
    };
    is_plain(link)
        && dom.attr(link, "role").is_none_or(|role| role == "link")
        && dom.follow_link(link).is_some_and(leads_away)
}
