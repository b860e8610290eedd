//! What a user can do to a page.

use dom::{NodeId, UploadFile};

/// `E` names an element: a ref outside a page, and a node inside it.
#[derive(Clone, Debug)]
pub enum Action<E = NodeId> {
    Click(E),
    /// Replaces the text of a field or editable element, or picks an option. The field keeps the focus.
    Type(E, String),
    SetChecked(E, bool),
    /// Options by value or label.
    Select(E, Vec<String>),
    SetFiles(E, Vec<UploadFile>),
    /// A form and its submitter.
    Submit(E, Option<E>),
    /// A key such as `Enter` or `Control+a`, in an element or else wherever the focus is.
    Press(Option<E>, String),
    Hover(E),
    Scroll {
        to: Option<E>,
        pages: f64,
    },
}

impl<E: Copy> Action<E> {
    pub fn target(&self) -> Option<E> {
        match *self {
            Self::Press(target, _) | Self::Scroll { to: target, .. } => target,
            Self::Click(target)
            | Self::Type(target, _)
            | Self::SetChecked(target, _)
            | Self::Select(target, _)
            | Self::SetFiles(target, _)
            | Self::Submit(target, _)
            | Self::Hover(target) => Some(target),
        }
    }

    /// The same action, with its elements named another way.
    pub fn resolve<T, Error>(self, find: impl Fn(E) -> Result<T, Error>) -> Result<Action<T>, Error> {
        let find_any = |element: Option<E>| element.map(&find).transpose();
        Ok(match self {
            Self::Click(target) => Action::Click(find(target)?),
            Self::Type(target, text) => Action::Type(find(target)?, text),
            Self::SetChecked(target, checked) => Action::SetChecked(find(target)?, checked),
            Self::Select(target, options) => Action::Select(find(target)?, options),
            Self::SetFiles(target, files) => Action::SetFiles(find(target)?, files),
            Self::Submit(form, submitter) => Action::Submit(find(form)?, find_any(submitter)?),
            Self::Press(target, key) => Action::Press(find_any(target)?, key),
            Self::Hover(target) => Action::Hover(find(target)?),
            Self::Scroll { to, pages } => Action::Scroll { to: find_any(to)?, pages },
        })
    }
}
