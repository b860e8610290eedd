//! What interactive elements remember besides their attributes.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::owner::TreeIndex;
use super::{Entry, EntryValue, UploadFile, Validity};
use crate::NodeId;

/// The state of one element. An element without any behaves as its attributes say.
#[derive(Debug, Default)]
pub struct ControlState {
    /// The dirty value of an `input` or `textarea`, the default value override of an `output`, or the return
    /// value of a `dialog`. A user's text is kept as typed, and sanitised when read.
    pub(super) value: Option<String>,
    /// Whether the last change to the value was a user's: only then do length limits apply.
    pub(super) edited_by_user: bool,
    /// Checkedness, or an option's selectedness. `None` follows the attribute.
    pub(super) checked: Option<bool>,
    pub(super) checked_is_dirty: bool,
    /// For a `select` without `multiple`.
    pub(super) choice: Choice,
    pub(super) files: Vec<UploadFile>,
    /// The form that was open when the parser made this control, which need not be an ancestor.
    pub(super) parser_form: Option<NodeId>,
    /// Attributes that a script has pointed at elements, by name.
    pub(super) explicit_elements: Vec<(&'static str, Vec<NodeId>)>,
    pub custom_error: String,
    pub indeterminate: bool,
    pub selection: TextSelection,
    /// Present on form-associated custom elements.
    pub(super) custom: Option<Box<CustomControl>>,
}

/// Which option of a single-choice `select` is selected, remembered so that adding one costs no scan.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Choice {
    /// No option could be selected so far.
    #[default]
    Unavailable,
    /// Nothing is selected, though something could be.
    Cleared,
    Option(NodeId),
}

/// A text control's selection, in UTF-16 code units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextSelection {
    pub start: usize,
    pub end: usize,
    pub direction: SelectionDirection,
}

impl TextSelection {
    pub fn caret(offset: usize) -> Self {
        Self { start: offset, end: offset, direction: SelectionDirection::Forward }
    }
}

/// As in Chromium outside macOS, a selection always has a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SelectionDirection {
    #[default]
    Forward,
    Backward,
}

/// What a form-associated custom element has told its `ElementInternals`.
#[derive(Debug, Default)]
pub struct CustomControl {
    pub value: CustomValue,
    pub validity: Validity,
    pub message: String,
}

/// The submission value of a form-associated custom element.
#[derive(Debug, Default)]
pub enum CustomValue {
    #[default]
    None,
    /// Sent under the element's name.
    Single(EntryValue),
    Entries(Vec<Entry>),
}

/// A set of elements of which at most one is on: the form or tree root that bounds it, and its name.
pub(super) type GroupKey = (NodeId, String);

/// The state that spans elements. It keeps work linear on pages with thousands of controls.
#[derive(Debug, Default)]
pub(crate) struct Registry {
    /// By tree root. Built on demand, and dropped by any mutation that could change it.
    pub(super) indexes: RefCell<FxHashMap<NodeId, Rc<TreeIndex>>>,
    /// The radio button last checked in each group. It may have left the group since.
    pub(super) checked_radios: FxHashMap<GroupKey, NodeId>,
    /// Checked radio buttons whose `form` attribute names no form yet, by that name.
    pub(super) radios_awaiting_form: FxHashMap<String, Vec<NodeId>>,
    /// The `details` last opened in each group. It may have left the group since.
    pub(super) open_details: FxHashMap<GroupKey, NodeId>,
    /// In the order they were shown.
    pub(super) open_popovers: Vec<NodeId>,
    pub(super) modal_dialogs: Vec<NodeId>,
    pub(super) has_custom_controls: bool,
    /// The documents that are editable as a whole.
    pub(super) design_mode: Vec<NodeId>,
}
