//! Follows a walk in and out of the parts of a page that are collapsed or concealed, to mark them.

use crate::Presence;

/// A run of siblings that are collapsed or concealed.
struct Run {
    presence: Presence,
    /// How many elements are open around it.
    depth: usize,
    announced: bool,
}

#[derive(Default)]
pub(super) struct HiddenParts(Vec<Run>);

impl HiddenParts {
    /// Notes a node, in a tree whose root has the presence `outermost`.
    pub fn enter(&mut self, presence: Presence, depth: usize, outermost: Presence) {
        if presence != self.0.last().map_or(outermost, |run| run.presence) && presence != Presence::Shown {
            self.0.push(Run { presence, depth, announced: false });
        }
    }

    /// The note that must come before the first words of a part.
    pub fn announce(&mut self) -> Option<&'static str> {
        let run = self.0.last_mut().filter(|run| !run.announced)?;
        run.announced = true;
        Some(if run.presence == Presence::Collapsed { "[collapsed]" } else { "[hidden]" })
    }

    /// Ends the part at this depth, unless the next sibling carries it on, and gives the note that says so.
    pub fn leave(&mut self, depth: usize, next: Option<Presence>) -> Option<&'static str> {
        let ended = self.0.pop_if(|run| run.depth == depth && Some(run.presence) != next)?;
        ended.announced.then_some(if ended.presence == Presence::Collapsed {
            "[/collapsed]"
        } else {
            "[/hidden]"
        })
    }
}
