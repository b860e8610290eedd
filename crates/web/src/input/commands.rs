//! `document.execCommand`, for plain-text editing. Formatting commands and `paste` say they are unsupported.
//!
//! <https://w3c.github.io/editing/docs/execCommand/>

use super::clipboard;
use super::editing::{self, Edit};
use super::focus::key_target;
use crate::bindings::*;

pub static MEMBERS: &[Member] = &[
    method("execCommand", 1, execute),
    method("queryCommandSupported", 1, |c| c.ret(command(c, "")?.is_some())),
    method("queryCommandEnabled", 1, |c| {
        c.ret(command(c, "")?.is_some_and(|command| command.target(c).is_some()))
    }),
    // No supported command has a state or a value.
    method("queryCommandState", 1, |c| c.ret(false)),
    method("queryCommandIndeterm", 1, |c| c.ret(false)),
    method("queryCommandValue", 1, |c| c.ret("")),
];

#[derive(Clone, Copy)]
enum Command<'a> {
    SelectAll,
    Copy { cuts: bool },
    Edit(Edit<'a>),
}

impl Command<'_> {
    fn target(self, c: &Call) -> Option<NodeId> {
        let dom = c.dom();
        let focused = Some(key_target(c)).filter(|&target| dom.owner(target) == c.node())?;
        match self {
            Self::SelectAll | Self::Copy { .. } => Some(focused),
            Self::Edit(_) => editing::editor(&dom, focused),
        }
    }
}

fn command<'a>(c: &Call, value: &'a str) -> Result<Option<Command<'a>>> {
    Ok(Some(match c.text(0)?.to_ascii_lowercase().as_str() {
        "selectall" => Command::SelectAll,
        "copy" => Command::Copy { cuts: false },
        "cut" => Command::Copy { cuts: true },
        "inserttext" => Command::Edit(Edit::Insert(value)),
        "insertlinebreak" => Command::Edit(Edit::LineBreak),
        "insertparagraph" => Command::Edit(Edit::Paragraph),
        "delete" => Command::Edit(Edit::DeleteBackward),
        "forwarddelete" => Command::Edit(Edit::DeleteForward),
        _ => return Ok(None),
    }))
}

fn execute(c: &Call) -> Result {
    let value = c.optional::<String>(2)?.unwrap_or_default();
    match command(c, &value)?.and_then(|command| Some((command, command.target(c)?))) {
        Some((Command::SelectAll, target)) => editing::select_all(c, target)?,
        Some((Command::Copy { cuts }, target)) => clipboard::copy(c, target, cuts)?,
        Some((Command::Edit(edit), editor)) => editing::apply(c, editor, edit)?,
        None => return c.ret(false),
    }
    c.ret(true)
}
