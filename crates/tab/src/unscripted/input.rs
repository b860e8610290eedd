//! An action's default effect, with no events around it.

use browsing::{Action, Request, Route};
use dom::{Activation, Dom, InputError, Navigation};

use super::frames;
use crate::Group;

/// Whether only an engine can carry it out. Keys have one implementation, which is there.
pub(crate) fn needs_engine(action: &Action) -> bool {
    matches!(action, Action::Press(..))
}

pub(crate) fn perform(group: &Group, action: Action) -> Result<Activation, InputError> {
    let activation = default_effect(&mut group.dom.borrow_mut(), action)?;
    let Activation::Navigate(navigation) = activation else { return Ok(activation) };
    follow(group, navigation);
    Ok(Activation::None)
}

fn default_effect(dom: &mut Dom, action: Action) -> Result<Activation, InputError> {
    match action {
        Action::Click(node) => {
            dom.record_focus(node, Some(node));
            return Ok(dom.activate(node));
        }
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
        Action::Hover(node) => dom.info_mut(node).hovered = Some(node),
        Action::Press(..) | Action::Scroll { .. } => {}
    }
    Ok(Activation::None)
}

fn follow(group: &Group, navigation: Navigation) {
    let route = group.tree.route(&group.dom.borrow(), navigation);
    match route {
        Some(Route::Load(frame, visit)) => frames::navigate(group, frame, visit),
        Some(Route::Fragment { frame, url, replace }) => {
            group.tree.move_within(&mut group.dom.borrow_mut(), &frame, url, None, replace);
        }
        Some(Route::Window(window)) => group.tree.request(Request::Open(window)),
        Some(Route::Script(..)) | None => {}
    }
}
