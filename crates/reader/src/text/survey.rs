//! One pass over a document that decides, for every node, whether it can be read.

use dom::{Dom, Edge, NodeId};
use rustc_hash::FxHashSet;
use style::{Concealment, Styles};

use super::disclosure::{self, Panels};
use super::{Formula, HiddenText};

/// A hidden wrapper is the page itself, waiting for a script, when it holds at least this much prose...
const WRAPPER_MIN_PROSE: usize = 500;
/// ...and this many times all the prose that is readable without it.
const WRAPPER_DOMINANCE: usize = 4;
/// How many such wrappers, one inside another, are opened. Each costs a pass.
const MAX_WRAPPERS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// Not text at all (scripts, the head, fallback content), or not in this document.
    Unrendered,
    Shown,
    Collapsed,
    /// Concealed, though a descendant may not be.
    Invisible,
    /// Concealed with all its descendants.
    Concealed,
}

impl State {
    pub fn is_readable(self, include_hidden: bool) -> bool {
        match self {
            Self::Shown | Self::Collapsed => true,
            Self::Invisible | Self::Concealed => include_hidden,
            Self::Unrendered => false,
        }
    }
}

pub(crate) struct Survey {
    states: Vec<State>,
    formulas: FxHashSet<NodeId>,
    pub hidden: HiddenText,
}

impl Survey {
    pub fn of(dom: &Dom, styles: &Styles, document: NodeId) -> Self {
        let mut wrappers = Vec::new();
        loop {
            let pass = Pass::run(dom, styles, document, &wrappers);
            // Once scripts have run, what they left hidden is meant to be.
            let may_reveal = wrappers.len() < MAX_WRAPPERS && !dom.info(document).scripting;
            match pass.dominant_wrapper().filter(|_| may_reveal) {
                Some(wrapper) => wrappers.push(wrapper),
                None => return pass.finish(),
            }
        }
    }

    pub fn is_likely_formula(&self, node: NodeId) -> bool {
        !self.formulas.is_empty() && self.formulas.contains(&node)
    }

    pub fn state(&self, node: NodeId) -> State {
        self.states.get(node.index()).copied().unwrap_or(State::Unrendered)
    }
}

/// What a node inherits from its ancestors.
#[derive(Clone, Copy, Default)]
struct Context {
    collapsed: bool,
    /// The concealed part that the node is in, as an index into [`Pass::parts`].
    part: Option<usize>,
    /// No descendant can undo the concealment.
    sealed: bool,
    /// The ancestor that conceals by its place or size alone, which a fixed box may leave.
    displaced: Option<NodeId>,
    /// An ancestor's `visibility: hidden` was overruled, so the value inherited from it means nothing.
    ignores_visibility: bool,
    revealed: bool,
    in_link: bool,
    in_formula: bool,
    in_navigation: bool,
    /// The parent is a closed `details`, with this summary.
    closed_details: Option<Option<NodeId>>,
}

impl Context {
    fn state(&self) -> State {
        match self.part {
            Some(_) if self.sealed => State::Concealed,
            Some(_) => State::Invisible,
            None if self.collapsed => State::Collapsed,
            None => State::Shown,
        }
    }
}

/// A concealed subtree, and the size of its text.
struct Part {
    root: NodeId,
    chars: usize,
    prose: usize,
}

struct Pass<'a> {
    dom: &'a Dom,
    styles: &'a Styles,
    wrappers: &'a [NodeId],
    panels: Panels<'a>,
    states: Vec<State>,
    formulas: FxHashSet<NodeId>,
    parts: Vec<Part>,
    /// Readable characters outside links.
    prose: usize,
    revealed_chars: usize,
}

impl<'a> Pass<'a> {
    fn run(dom: &'a Dom, styles: &'a Styles, document: NodeId, wrappers: &'a [NodeId]) -> Self {
        let states = vec![State::Unrendered; dom.capacity()];
        let panels = Panels::default();
        let mut pass = Self {
            dom,
            styles,
            wrappers,
            panels,
            states,
            formulas: FxHashSet::default(),
            parts: Vec::new(),
            prose: 0,
            revealed_chars: 0,
        };
        let scripting = dom.info(document).scripting;
        let mut ancestors = Vec::new();
        let mut context = Context::default();
        let mut edges = dom.flat_traverse(document);
        while let Some(edge) = edges.next() {
            let Edge::Open(node) = edge else {
                context = ancestors.pop().unwrap_or_default();
                continue;
            };
            ancestors.push(context);
            if let Some(summary) = context.closed_details.take() {
                context.collapsed |= summary != Some(node);
            }
            if let Some(text) = dom.text(node) {
                pass.count(text, &context);
            } else if dom.element(node).is_some() {
                let rendering = rendering(dom, node, scripting);
                if rendering != Rendering::Content {
                    edges.skip_children();
                }
                let is_formula = !context.in_formula && Formula::is_likely(dom, node);
                if is_formula {
                    pass.formulas.insert(node);
                    context.in_formula = true;
                }
                match rendering {
                    // A script of TeX is what its page shows there.
                    Rendering::Nothing if is_formula => {}
                    Rendering::Nothing => continue,
                    _ => pass.enter(node, &mut context),
                }
            } else if node != document {
                continue;
            }
            pass.states[node.index()] = context.state();
        }
        pass
    }

    fn count(&mut self, text: &str, context: &Context) {
        // Every byte that starts a character and is not ASCII white space.
        let chars = text.bytes().filter(|&byte| byte > b' ' && byte & 0xC0 != 0x80).count();
        let prose = if context.in_link { 0 } else { chars };
        if let Some(part) = context.part {
            self.parts[part].chars += chars;
            self.parts[part].prose += prose;
        } else {
            self.prose += prose;
            self.revealed_chars += if context.revealed { chars } else { 0 };
        }
    }

    /// Turns the parent's context into the element's.
    fn enter(&mut self, element: NodeId, context: &mut Context) {
        let dom = self.dom;
        match dom.tag(element) {
            "a" | "select" => context.in_link = true,
            "nav" | "header" => context.in_navigation = true,
            "main" | "article" => context.in_navigation = false,
            "details" if !dom.has_attr(element, "open") => {
                context.closed_details = Some(dom.child_elements(element).find(|&c| dom.tag(c) == "summary"));
            }
            _ => {}
        }
        if let Some(displaced) = context.displaced {
            match self.styles.concealment(dom, element) {
                Concealment::Shown if self.styles.breaks_out(dom, element, displaced) => {
                    (context.sealed, context.displaced) = (false, None);
                    // A walk passes through what is merely invisible.
                    for node in
                        dom.flat_ancestors(element).take_while(|&node| node != displaced).chain([displaced])
                    {
                        self.states[node.index()] = State::Invisible;
                    }
                }
                Concealment::NoBox | Concealment::Transparent => context.displaced = None,
                _ => {}
            }
        }
        if context.sealed {
            return;
        }
        context.collapsed |=
            dom.attr(element, "hidden").is_some_and(|value| value.eq_ignore_ascii_case("until-found"));
        match self.styles.concealment(dom, element) {
            Concealment::Shown => (context.part, context.ignores_visibility) = (None, false),
            Concealment::Invisible if context.ignores_visibility || context.part.is_some() => {}
            concealment => self.enter_hidden(element, concealment, context),
        }
        if context.part.is_none() && !context.in_navigation {
            self.panels.note_toggle(dom, element);
        }
    }

    fn enter_hidden(&mut self, element: NodeId, concealment: Concealment, context: &mut Context) {
        let dom = self.dom;
        let fades = matches!(concealment, Concealment::Transparent | Concealment::Invisible);
        if context.part.is_some() {
            context.sealed = true;
        } else if matches!(dom.tag(element), "html" | "body") || self.wrappers.contains(&element) {
            (context.revealed, context.ignores_visibility) = (true, true);
        } else if !context.in_navigation && self.panels.holds(dom, element) {
            (context.collapsed, context.ignores_visibility) = (true, true);
        } else if fades && !context.in_navigation && disclosure::awaits_entrance(dom, element) {
            context.ignores_visibility = true;
        } else {
            context.part = Some(self.parts.len());
            context.sealed = concealment != Concealment::Invisible;
            context.displaced = (concealment == Concealment::OffScreen).then_some(element);
            self.parts.push(Part { root: element, chars: 0, prose: 0 });
        }
    }

    fn dominant_wrapper(&self) -> Option<NodeId> {
        let least = WRAPPER_MIN_PROSE.max(self.prose * WRAPPER_DOMINANCE);
        // A page has structure; bare hidden text is data for a script, or is meant to deceive.
        let is_page =
            |root| self.dom.child_elements(root).next().is_some() && !disclosure::is_overlay(self.dom, root);
        let candidates = self.parts.iter().filter(|part| part.prose >= least && is_page(part.root));
        candidates.max_by_key(|part| part.prose).map(|part| part.root)
    }

    fn finish(self) -> Survey {
        let hidden = HiddenText {
            chars: self.parts.iter().map(|part| part.chars).sum(),
            blocks: self.parts.iter().filter(|part| part.chars > 0).count(),
            revealed_chars: self.revealed_chars,
        };
        Survey { states: self.states, formulas: self.formulas, hidden }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rendering {
    Nothing,
    /// A box whose children are its value or its fallback.
    Replaced,
    Content,
}

/// <https://html.spec.whatwg.org/multipage/rendering.html#hidden-elements>
fn rendering(dom: &Dom, element: NodeId, scripting: bool) -> Rendering {
    match dom.tag(element) {
        "base" | "datalist" | "head" | "link" | "meta" | "noembed" | "noframes" | "rp" | "script"
        | "style" | "template" | "title" => Rendering::Nothing,
        // A word's reading, set in the line, would split the word.
        "rt" | "rtc" => Rendering::Nothing,
        "noscript" if scripting => Rendering::Nothing,
        "canvas" if scripting => Rendering::Replaced,
        "audio" | "iframe" | "meter" | "progress" | "textarea" | "video" => Rendering::Replaced,
        // SVG and MathML within HTML. In a feed, a `title` is text like any other.
        "" if dom.info(dom.owner(element)).is_html => match dom.local_name(element) {
            "annotation" | "annotation-xml" | "defs" | "desc" | "metadata" | "script" | "style"
            | "symbol" | "title" => Rendering::Nothing,
            _ => Rendering::Content,
        },
        _ => Rendering::Content,
    }
}
