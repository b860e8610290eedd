//! How much a page may use, and the ways in which it can run into that.

/// For one page, its frames, workers and pop-ups included.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub heap_bytes: usize,
    pub requests: usize,
    pub frames: usize,
    pub workers: usize,
    pub storage_bytes: usize,
    pub nodes: usize,
    pub depth: usize,
    /// For the session.
    pub tabs: usize,
}

/// A limit that cut a page short. Its wording names the flag, where there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("scripts filled their heap of {0} bytes (--max-script-heap-bytes)")]
    Heap(usize),
    #[error("the page's text and attributes outgrew a quarter of --max-script-heap-bytes")]
    Text,
    #[error("the page's object URLs hold too much; raise --max-script-heap-bytes")]
    ObjectUrls,
    #[error("scripts used up their time (--script-eval-budget-ms)")]
    ScriptTime,
    #[error("the call ran out of time (--timeout-ms)")]
    CallTime,
    #[error("parsing ran out of time (--timeout-ms)")]
    ParseTime,
    #[error("the call was cancelled")]
    Cancelled,
    #[error("a script that holds up the page did not arrive in time, so the later ones did not run")]
    BlockingScript,
    #[error("the page has more than {0} nodes (--max-nodes)")]
    Nodes(usize),
    #[error("a tag has thousands of attributes, and the later ones were dropped")]
    Attributes,
    #[error("the page's base URL is so long that its later relative links were left out")]
    LongBase,
    #[error("the page's style sheets are so large that some were left out, so hidden text may be read too")]
    Sheets,
    #[error("the page made more than {0} requests (--max-requests)")]
    Requests(usize),
    #[error("the page has more than {0} frames (--max-frames)")]
    Frames(usize),
    #[error("the page's frames loaded more than {0} documents (--max-frames)")]
    FrameDocuments(usize),
    #[error("the page started more than {0} workers (--max-workers)")]
    Workers(usize),
    #[error("the page tried to store more than {0} bytes; raise --max-storage-bytes")]
    Storage(usize),
    #[error("scripts queued more than {0} tasks")]
    Tasks(usize),
    #[error("scripts set more than {0} timers")]
    Timers(usize),
}

impl Limits {
    pub fn of_cutoff(&self, cutoff: dom::Cutoff) -> Limit {
        match cutoff {
            dom::Cutoff::Deadline => Limit::ParseTime,
            dom::Cutoff::Nodes => Limit::Nodes(self.nodes),
            dom::Cutoff::Attributes => Limit::Attributes,
        }
    }
}
