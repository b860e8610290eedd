//! Dialogs, answered as a user who wants to go on would answer them, and recorded for the receipt.

use crate::bindings::*;

pub static MEMBERS: &[Member] = &[
    method("alert", 0, |c| answer(c, "ok").map(|()| Value::UNDEFINED)),
    method("confirm", 0, |c| answer(c, "ok").map(|()| true.into())),
    method("prompt", 0, |c| {
        let default = c.optional::<String>(1)?.unwrap_or_default();
        answer(c, &default)?;
        c.ret(default)
    }),
    method("print", 0, |c| answer(c, "cancel").map(|()| Value::UNDEFINED)),
];

fn answer(c: &Call, answer: &str) -> Result<()> {
    c.page.journal.dialog(c.member().name, c.optional(0)?.unwrap_or_default(), answer.to_owned());
    Ok(())
}
