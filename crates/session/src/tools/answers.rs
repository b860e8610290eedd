//! The parameters that every action has: how to answer the dialogs that it opens.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Tool, params};
use crate::context::Context;
use crate::error::Result;

#[derive(Deserialize, JsonSchema)]
struct Answers {
    /// false declines a dialog.
    confirm: Option<bool>,
    /// Answers a prompt.
    prompt: Option<String>,
}

/// The schema of an action's own parameters, with these added.
pub(super) fn schema<A: JsonSchema>() -> Map<String, Value> {
    let (mut own, mut added) = (params::schema::<A>(), params::schema::<Answers>());
    if let (Some(Value::Object(own)), Some(Value::Object(added))) =
        (own.get_mut("properties"), added.get_mut("properties"))
    {
        own.append(added);
    }
    own
}

/// Has the user give the answers in `given` for the rest of the call.
pub(super) fn prepare(tool: &Tool, cx: &mut Context, given: &Value) -> Result<()> {
    let Answers { confirm, prompt } = params::parse_part(tool, given.clone())?;
    let user = &cx.tabs.agent.user;
    user.declines.set(confirm == Some(false));
    user.prompt_answer.replace(prompt);
    Ok(())
}
