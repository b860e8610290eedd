//! What a user can do to a page.

use dom::{NodeId, UploadFile};

/// `E` names an element: a ref outside a page, and a node inside it.
#[derive(Clone, Debug)]
pub enum Action<E = NodeId> {
    Click(E, Click),
    /// Presses the mouse on one element, and lets go on another.
    Drag {
        from: E,
        to: E,
    },
    /// Replaces the text of a field or editable element, or picks an option. The field keeps the focus.
    Type(E, String),
    /// Takes the focus from the element, if it has it.
    Blur(E),
    SetChecked(E, bool),
    /// Options by value or label.
    Select(E, Vec<String>),
    SetFiles(E, Vec<UploadFile>),
    /// A form and its submitter.
    Submit(E, Option<E>),
    /// A key such as `Enter` or `Control+a`, in an element or else wherever the focus is.
    Press(Option<E>, String),
    Hover(E),
    /// Scrolls the page, or the pane that `to` is or lies in, by so many screens. Without a number it
    /// goes to the end of the page or pane, and brings any other element into view.
    Scroll {
        to: Option<E>,
        pages: Option<f64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Click {
    /// 2 for a double click.
    pub count: u8,
    pub button: Button,
    pub modifiers: Modifiers,
}

impl Default for Click {
    fn default() -> Self {
        Self { count: 1, button: Button::Left, modifiers: Modifiers::default() }
    }
}

impl Click {
    /// Whether a link that is clicked so opens in a new tab.
    pub fn asks_for_tab(self) -> bool {
        let Modifiers { control, meta, shift, .. } = self.modifiers;
        self.button == Button::Middle || control || meta || shift
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

/// The modifier keys that are held down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
}

impl Modifiers {
    /// Those among `keys`, which are values of `KeyboardEvent.key`.
    pub fn of<'a>(keys: impl IntoIterator<Item = &'a str> + Clone) -> Self {
        let has = |name| keys.clone().into_iter().any(|key| key == name);
        Self { alt: has("Alt"), control: has("Control"), meta: has("Meta"), shift: has("Shift") }
    }

    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        let all = [(self.alt, "Alt"), (self.control, "Control"), (self.meta, "Meta"), (self.shift, "Shift")];
        all.into_iter().filter_map(|(is_held, key)| is_held.then_some(key))
    }

    /// Whether they make a key a shortcut, which types nothing.
    pub fn make_shortcut(self) -> bool {
        self.alt || self.control || self.meta
    }
}

impl<E: Copy> Action<E> {
    pub fn target(&self) -> Option<E> {
        match *self {
            Self::Press(target, _) | Self::Scroll { to: target, .. } => target,
            Self::Click(target, _)
            | Self::Drag { from: target, .. }
            | Self::Type(target, _)
            | Self::Blur(target)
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
            Self::Click(target, click) => Action::Click(find(target)?, click),
            Self::Drag { from, to } => Action::Drag { from: find(from)?, to: find(to)? },
            Self::Type(target, text) => Action::Type(find(target)?, text),
            Self::Blur(target) => Action::Blur(find(target)?),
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
