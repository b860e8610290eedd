//! One action on the page: with its events when there is an engine, else only its default effect.

use dom::{Activation, Dom, InputError, NodeId};
use web::Action;

use super::{Attempt, Failure};
use crate::browser::Browser;

impl Browser {
    pub fn perform(&mut self, action: Action) -> Attempt<()> {
        let budget = self.budget();
        let activation = match &self.page.scripts {
            Some(scripts) => scripts.perform(action, budget),
            None => default_effect(&mut self.page.dom.borrow_mut(), action),
        };
        match activation.map_err(|cause| Failure::Refused(cause.to_string()))? {
            Activation::None | Activation::Toggled => Ok(()),
            Activation::Navigate(navigation) if self.page.scripts.is_none() => Ok(self.follow(navigation)?),
            Activation::Navigate(_) => Ok(self.follow_scripts()?),
            Activation::Disabled => Err(Failure::Refused("the element is disabled".into())),
            Activation::Invalid(fields) => {
                self.call.invalid_fields = fields;
                Err(Failure::Refused("the form was not sent: see changes.validation".into()))
            }
        }
    }
}

fn default_effect(dom: &mut Dom, action: Action) -> Result<Activation, InputError> {
    match action {
        Action::Click(node) => {
            focus(dom, node);
            return Ok(dom.activate(node));
        }
        Action::Submit(form, submitter) => return Ok(dom.submit(form, submitter)),
        Action::Press(node, key) => return press(dom, node, &key),
        Action::Type(node, text) => {
            dom.enter_text(node, &text)?;
            focus(dom, node);
        }
        Action::Select(node, options) => {
            dom.select_options(node, &options.iter().map(String::as_str).collect::<Vec<_>>())?
        }
        Action::SetChecked(node, checked) => dom.set_checked(node, checked),
        Action::SetFiles(node, files) => dom.set_files(node, files),
        Action::Hover(node) => {
            dom.info_mut(node).hovered = Some(node);
        }
        Action::Scroll { .. } => {}
    }
    Ok(Activation::None)
}

fn focus(dom: &mut Dom, node: NodeId) {
    dom.info_mut(node).focused = Some(node);
}

/// The keys that do something to a page without scripts.
fn press(dom: &mut Dom, node: Option<NodeId>, key: &str) -> Result<Activation, InputError> {
    let Some(node) = node.or(dom.info(dom.document()).focused) else { return Ok(Activation::None) };
    let is_text = dom.is_text_control(node);
    let is_button = matches!(dom.tag(node), "button" | "summary") || dom.input_type(node).is_button();
    let mut value = dom.value(node);
    match key.to_ascii_lowercase().as_str() {
        "enter" | "return" if dom.tag(node) == "textarea" => value.push('\n'),
        "enter" | "return" if is_button || dom.link_href(node).is_some() => return Ok(dom.activate(node)),
        "enter" | "return" => return Ok(dom.submit_implicitly(node)),
        " " | "space" if is_button || dom.input_type(node).is_checkable() => return Ok(dom.activate(node)),
        "space" if is_text => value.push(' '),
        "backspace" if is_text => drop(value.pop()),
        _ if is_text && key.chars().count() == 1 => value.push_str(key),
        _ => return Ok(Activation::None),
    }
    dom.enter_text(node, &value).map(|()| Activation::None)
}
