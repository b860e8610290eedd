//! A session as a model uses it: replies are cut to a budget, and cursors lead through the rest.

use rmcp::model::{CallToolResult, ContentBlock};
use session::Session;

use super::Call;
use super::budget::{Budget, Pager, Whole};
use crate::lines;

pub struct Workspace {
    pub session: Session,
    pager: Pager,
    logs: bool,
}

impl Workspace {
    pub fn new(session: Session) -> Self {
        Self { session, pager: Pager::default(), logs: true }
    }

    /// Keeps its events, with their URLs, off standard error.
    pub fn unlogged(self) -> Self {
        Self { logs: false, ..self }
    }

    pub fn run(&mut self, call: Call, budget: Budget) -> Result<CallToolResult, String> {
        let blocks = |texts: Vec<String>| texts.into_iter().map(ContentBlock::text).collect();
        if let Some(cursor) = call.cursor {
            return Ok(CallToolResult::success(blocks(self.pager.resume(&cursor, budget)?)));
        }
        let plain_text = call.is_plain_text();
        Ok(match self.session.call(call.tool.name, call.params.into()) {
            Ok(reply) => {
                if self.logs {
                    lines::log_events(&reply.events);
                }
                let whole = Whole { value: reply.value, plain_text };
                let mut content: Vec<_> = blocks(self.pager.begin(whole, reply.advice, budget));
                content.extend(reply.image.map(|png| ContentBlock::image(png, "image/png")));
                CallToolResult::success(content)
            }
            // A script can throw a message of any length.
            Err(error) => {
                let value = format!("Error: {error} [{}]", error.kind().as_str()).into();
                let whole = Whole { value, plain_text: true };
                CallToolResult::error(blocks(self.pager.begin(whole, None, budget)))
            }
        })
    }
}
