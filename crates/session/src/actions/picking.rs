//! Choosing in a combobox or list box that scripts draw: open it or type, find the option, click it.

use std::collections::HashSet;

use browsing::{Action, Click};
use dom::{Dom, Edge, NodeId, Ref};
use reader::{Page, Presence};

use super::controls::{self, Kind, is_displayed, role};
use super::fields::{has_words, listing, plain};
use super::read_back::{self, Expectation, drawn_text, is_aside};
use super::{Actor, Attempt, Failure};
use crate::strings::shorten;

const MAX_LABEL_CHARS: usize = 60;

/// What a picker has on offer at one moment.
#[derive(Default)]
struct Offer {
    /// The option that is wanted, with its label.
    wanted: Option<(Ref, String)>,
    is_chosen_already: bool,
    labels: Vec<String>,
    is_open: bool,
    /// The text field that opening it has focused.
    search_box: Option<Ref>,
}

/// Chooses each of `wanted`. A field that takes any text keeps one that is no option.
pub(super) fn pick(actor: &mut Actor, picker: Ref, wanted: &[String]) -> Attempt<Vec<Expectation>> {
    wanted.iter().map(|one| pick_one(actor, picker, one, wanted.len() == 1)).collect()
}

fn pick_one(actor: &mut Actor, picker: Ref, wanted: &str, may_be_free_text: bool) -> Attempt<Expectation> {
    let (takes_text, face, shown_before) = actor.look_at(picker, |page, node| {
        let takes_text = controls::kind(page.dom, node) == Some(Kind::Suggesting);
        (
            takes_text,
            read_back::face(page, node),
            bearers(page, wanted).map(|node| page.dom.reference(node)).collect(),
        )
    })?;
    let offer = |actor: &mut Actor| {
        actor.look_at(picker, |page, node| offer(page, node, wanted, &shown_before)).unwrap_or_default()
    };
    if takes_text {
        actor.perform(Action::Type(picker, wanted.into()))?;
    }
    let mut found = offer(actor);
    if !found.is_open && (found.wanted.is_none() || !takes_text) {
        actor.perform(Action::Click(picker, Click::default()))?;
        found = offer(actor);
    }
    if let (None, Some(search_box)) = (&found.wanted, found.search_box) {
        actor.perform(Action::Type(search_box, wanted.into()))?;
        let searched = offer(actor);
        found = if searched.wanted.is_some() || found.labels.is_empty() { searched } else { found };
    }
    if let Some((option, _)) = found.wanted.as_ref().filter(|_| !found.is_chosen_already) {
        actor.perform(Action::Click(*option, Click::default()))?;
    }
    leave(actor, picker, takes_text)?;

    let options = listing(found.labels.iter().map(|label| format!("{:?}", shorten(label, MAX_LABEL_CHARS))));
    let keeps_text = takes_text && actor.look_at(picker, read_back::value).is_ok_and(|value| value == wanted);
    match found.wanted {
        Some((_, label)) => {
            if plain(&label) != plain(wanted) {
                actor.warn(format!("for {wanted:?}, the option {label:?} was chosen"));
            }
            Ok(Expectation::Picked { label, face })
        }
        None if keeps_text && may_be_free_text => {
            if !found.labels.is_empty() {
                actor.warn(format!("{wanted:?} was typed, and is none of the options offered: {options}"));
            }
            Ok(Expectation::Text(wanted.into()))
        }
        // A picker of several values leaves those that it has out of its list.
        None if face.lines().any(|line| plain(line) == plain(wanted)) => {
            Ok(Expectation::Picked { label: wanted.into(), face })
        }
        None => Err(Failure::Refused(format!(
            "no option is called {wanted:?}; the options offered are: {options}"
        ))),
    }
}

/// Closes the list, and lets a field that accepts only its options say so.
fn leave(actor: &mut Actor, picker: Ref, takes_text: bool) -> Attempt<()> {
    let is_open = |page: &Page, node| is_expanded(page.dom, node);
    match actor.look_at(picker, is_open) {
        Ok(_) if takes_text => actor.perform(Action::Blur(picker)),
        Ok(true) => actor.perform(Action::Press(None, "Escape".into())),
        _ => Ok(()),
    }
}

fn is_expanded(dom: &Dom, picker: NodeId) -> bool {
    let mut own =
        controls::with_wrappers(dom, picker).filter(|&node| node == picker || role(dom, node) == "combobox");
    own.any(|node| dom.attr(node, "aria-expanded") == Some("true"))
}

fn offer(page: &Page, picker: NodeId, wanted: &str, shown_before: &HashSet<Ref>) -> Offer {
    let (dom, wanted) = (page.dom, plain(wanted));
    let takes_text = controls::kind(dom, picker) == Some(Kind::Suggesting);
    // The suggestions of a search box lead to other pages.
    let is_link = |option| {
        controls::elements(dom, option).chain(dom.flat_ancestors(option)).any(|node| {
            dom.link_href(node).is_some_and(|href| !href.starts_with('#') && !href.starts_with("javascript:"))
        })
    };
    let is_choice = |&option: &NodeId| !(controls::is_disabled(dom, option) || takes_text && is_link(option));
    let options: Vec<_> = options(page, picker)
        .into_iter()
        .filter(is_choice)
        .map(|node| (node, drawn_text(page, node)))
        .collect();

    let only = |fits: &dyn Fn(NodeId, &str) -> bool| {
        let mut fitting = options.iter().filter(|(node, label)| fits(*node, label));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let is_called = |node| {
        ["aria-label", "data-value", "value"]
            .iter()
            .any(|name| dom.attr(node, name).is_some_and(|text| plain(text) == wanted))
    };
    let chosen = options
        .iter()
        .find(|(_, label)| plain(label) == wanted)
        .or_else(|| {
            only(&|node, label| {
                is_called(node) || label.lines().next().is_some_and(|line| plain(line) == wanted)
            })
        })
        .or_else(|| only(&|_, label| !takes_text && has_words(&plain(label), &wanted)))
        .cloned();
    // Some lists give their rows no role. A row is then whatever has newly come to bear the text.
    let is_open = is_expanded(dom, picker) || !options.is_empty();
    let chosen = chosen.or_else(|| {
        let is_new =
            |&node: &NodeId| !shown_before.contains(&dom.reference(node)) && !dom.contains(picker, node);
        let row = bearers(page, &wanted)
            .filter(is_new)
            .filter(is_choice)
            .last()
            .filter(|_| is_open && options.is_empty())?;
        Some((row, drawn_text(page, row)))
    });
    let is_search_box =
        |&node: &NodeId| node != picker && dom.is_text_control(node) && dom.is_read_write(node);
    let allows_many = |option| {
        dom.flat_ancestors(option).any(|list| dom.attr(list, "aria-multiselectable") == Some("true"))
    };
    Offer {
        is_chosen_already: chosen.as_ref().is_some_and(|&(node, _)| {
            dom.attr(node, "aria-selected") == Some("true") && allows_many(node) && !takes_text
        }),
        wanted: chosen.map(|(node, label)| (dom.reference(node), label.replace('\n', " "))),
        labels: options.iter().map(|(_, label)| label.replace('\n', " ")).collect(),
        is_open,
        search_box: controls::focused(dom, picker)
            .filter(is_search_box)
            .filter(|_| is_open && !takes_text)
            .map(|node| dom.reference(node)),
    }
}

/// The options on show in the picker's own list or, if it names none, in any list that is open.
fn options(page: &Page, picker: NodeId) -> Vec<NodeId> {
    let dom = page.dom;
    let lists: Vec<_> = controls::with_wrappers(dom, picker)
        .filter(|&node| node == picker || role(dom, node) == "combobox")
        .flat_map(|node| {
            ["aria-controls", "aria-owns"].into_iter().flat_map(move |name| dom.attr_elements(node, name))
        })
        .chain((role(dom, picker) == "listbox").then_some(picker))
        .collect();
    let view = page.frame(dom.owner(picker));
    let is_shown = |&node: &NodeId| is_displayed(page, node) && view.presence(node) != Presence::Concealed;
    if lists.is_empty() {
        let is_open = is_expanded(dom, picker)
            || controls::with_wrappers(dom, picker).all(|node| !dom.has_attr(node, "aria-expanded"));
        let all =
            controls::elements(dom, dom.owner(picker)).filter(|&node| is_open && role(dom, node) == "option");
        return all.filter(is_shown).collect();
    }
    let is_option = |&node: &NodeId| {
        matches!(role(dom, node), "option" | "treeitem" | "menuitem" | "menuitemradio" | "row")
    };
    let mut seen = HashSet::new();
    let all = lists.into_iter().flat_map(|list| controls::elements(dom, list)).filter(is_option);
    all.filter(|&node| seen.insert(node)).filter(is_shown).collect()
}

/// The elements on show whose own text is `text`.
fn bearers<'a>(page: &'a Page, text: &str) -> impl Iterator<Item = NodeId> + 'a {
    let (dom, text) = (page.dom, plain(text));
    let parents = page.walk(page.document).filter_map(move |edge| match edge {
        Edge::Open(node) if dom.text(node).is_some_and(|own| plain(own) == text) => dom.parent(node),
        _ => None,
    });
    parents.filter(|&node| {
        !dom.flat_path(node).any(|above| is_aside(dom, above) && role(dom, above) != "listbox")
    })
}
