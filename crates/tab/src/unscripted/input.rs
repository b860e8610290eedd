//! An action's default effect, with no events around it.

use browsing::{Action, Button, Click, Request, Route};
use dom::{Activation, Dom, InputError, InputType, Navigation, NodeId};

use super::frames;
use crate::Group;

/// Whether only an engine can carry it out. Keys have one implementation, which is there.
pub(crate) fn needs_engine(action: &Action) -> bool {
    matches!(action, Action::Press(..))
}

pub(crate) fn perform(group: &Group, action: Action) -> Result<Activation, InputError> {
    let action = chosen_files(group, &action).unwrap_or(action);
    let activation = default_effect(&mut group.dom.borrow_mut(), action)?;
    let Activation::Navigate(navigation) = activation else { return Ok(activation) };
    follow(group, navigation);
    Ok(Activation::None)
}

/// What a click comes to if it opens a file chooser, and the user chooses.
fn chosen_files(group: &Group, action: &Action) -> Option<Action> {
    let &Action::Click(clicked, Click { button: Button::Left, .. }) = action else { return None };
    let dom = group.dom.borrow();
    let input = dom.field_for(dom.flat_path(clicked).find(|&node| dom.has_activation_behavior(node))?);
    let frame = group.tree.frame_of(dom.owner(input)).filter(|_| dom.input_type(input) == InputType::File)?;
    Some(Action::SetFiles(input, group.tree.agent.user.choose_files(&frame.tab, &dom, input)?))
}

fn click(dom: &mut Dom, node: NodeId, click: Click) -> Activation {
    dom.record_focus(node, Some(node));
    let link = dom
        .flat_path(node)
        .find(|&node| dom.has_activation_behavior(node))
        .and_then(|link| dom.follow_link(link));
    match (click.button, link) {
        (Button::Left | Button::Middle, Some(link)) if click.asks_for_tab() => {
            Activation::Navigate(Navigation { target: "_blank".into(), ..link })
        }
        (Button::Left, _) => dom.activate(node),
        _ => Activation::None,
    }
}

fn default_effect(dom: &mut Dom, action: Action) -> Result<Activation, InputError> {
    match action {
        Action::Click(node, how) => return Ok(click(dom, node, how)),
        Action::Blur(node) => dom.record_focus(node, None),
        Action::Submit(form, submitter) => return Ok(dom.submit(form, submitter)),
        Action::Type(node, text) => {
            dom.enter_text(node, &text)?;
            dom.record_focus(node, Some(dom.field_for(node)));
        }
        Action::Select(node, options) => {
            dom.select_options(node, &options.iter().map(String::as_str).collect::<Vec<_>>())?
        }
        Action::SetChecked(node, checked) => dom.set_checked(node, checked),
        Action::SetFiles(node, files) => dom.set_files(node, files),
        Action::Hover(node) => drop(dom.record_hover(node)),
        Action::Press(..) | Action::Drag { .. } | Action::Scroll { .. } => {}
    }
    Ok(Activation::None)
}

fn follow(group: &Group, navigation: Navigation) {
    let route = group.tree.route(&group.dom.borrow(), navigation);
    match route {
        Some(Route::Load(frame, visit)) => frames::navigate(group, frame, visit),
        Some(Route::Fragment { frame, url, replace }) => {
            group.tree.move_within(&mut group.dom.borrow_mut(), &frame, url, None, replace);
            frame.document().and_then(|document| group.dom.borrow_mut().reveal_fragment_target(document));
        }
        Some(Route::Window(window)) => group.tree.request(Request::Open(window)),
        Some(Route::Script(..)) | None => {}
    }
}
