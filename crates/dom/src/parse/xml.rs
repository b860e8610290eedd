//! Builds a tree from xml5ever's tokens. Its own tree builder drops namespace declarations, which scripts
//! and the serialiser need, and has no bound on depth.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use xml5ever::tokenizer::{Pi, ProcessResult, Tag, TagKind, Token, TokenSink};

use super::builder::Builder;
use crate::{Doctype, Instruction, Namespace, NodeId, Prefix, QualName, StrTendril, names, ns};

struct OpenElement {
    /// As written, without a namespace.
    name: QualName,
    element: NodeId,
    /// Where its children go.
    content: NodeId,
    declared: Vec<Option<Prefix>>,
}

pub struct XmlBuilder {
    pub builder: Builder,
    /// Set by every token, for whoever feeds the tokenizer to clear.
    pub progressed: Cell<bool>,
    pub malformed: RefCell<Option<String>>,
    open: RefCell<Vec<OpenElement>>,
    /// For each prefix, its bindings from the outermost to the one in force.
    bindings: RefCell<HashMap<Option<Prefix>, Vec<Namespace>>>,
}

impl XmlBuilder {
    /// `context` is the element whose namespaces a fragment inherits.
    pub fn new(builder: Builder, context: Option<NodeId>) -> Self {
        let mut bindings =
            HashMap::from([(Some("xml".into()), vec![ns!(xml)]), (Some("xmlns".into()), vec![ns!(xmlns)])]);
        if let Some(context) = context {
            for (prefix, namespace) in builder.dom.borrow().namespaces_in_scope(context) {
                bindings.entry(prefix.map(Into::into)).or_insert_with(|| vec![namespace.into()]);
            }
        }
        Self {
            builder,
            progressed: Cell::new(false),
            malformed: RefCell::default(),
            open: RefCell::default(),
            bindings: RefCell::new(bindings),
        }
    }

    fn complain(&self, reason: &str) {
        self.malformed.borrow_mut().get_or_insert_with(|| reason.to_owned());
    }

    fn parent(&self) -> NodeId {
        let open = self.open.borrow();
        let depth = open.len().min(self.builder.limits.get().max_depth);
        open[..depth].last().map_or(self.builder.root, |open| open.content)
    }

    fn is_outside_root(&self) -> bool {
        self.open.borrow().is_empty() && !self.builder.is_fragment()
    }

    fn bind(&self, name: &mut QualName) {
        match self.bindings.borrow().get(&name.prefix).and_then(|bound| bound.last()) {
            Some(namespace) => name.ns = namespace.clone(),
            None if name.prefix.is_some() => self.complain("a prefix has no namespace"),
            None => {}
        }
    }

    fn start(&self, Tag { name: written, mut attrs, .. }: Tag) {
        let mut declared = Vec::new();
        for attr in &mut attrs {
            let prefix = match (attr.name.prefix.as_deref(), &*attr.name.local) {
                (None, "xmlns") => None,
                (Some("xmlns"), prefix) => Some(Prefix::from(prefix)),
                _ => continue,
            };
            attr.name.ns = ns!(xmlns);
            self.bindings.borrow_mut().entry(prefix.clone()).or_default().push(Namespace::from(&*attr.value));
            declared.push(prefix);
        }
        let mut name = written.clone();
        self.bind(&mut name);
        attrs.iter_mut().filter(|attr| attr.name.prefix.is_some()).for_each(|attr| self.bind(&mut attr.name));
        let is_invalid = |name: &QualName| !names::is_xml_name(&name.local) || name.local.contains(':');
        if is_invalid(&name) || attrs.iter().any(|attr| is_invalid(&attr.name)) {
            self.complain("a name is not valid");
        }
        let mut parent = self.parent();
        if self.is_outside_root()
            && let Some(first) = self.builder.dom.borrow().document_element(parent)
        {
            self.complain("there is more than one root element");
            parent = first;
        }
        let element = self.builder.create_element(parent, name, attrs);
        self.builder.insert(parent, element, None);
        let content = self.builder.dom.borrow().template_content(element).unwrap_or(element);
        self.open.borrow_mut().push(OpenElement { name: written, element, content, declared });
    }

    /// Closes the innermost element.
    fn close(&self) -> ProcessResult<NodeId> {
        let Some(closed) = self.open.borrow_mut().pop() else { return ProcessResult::Continue };
        for prefix in &closed.declared {
            self.bindings.borrow_mut().get_mut(prefix).and_then(Vec::pop);
        }
        let dom = self.builder.dom.borrow();
        let name = dom.element(closed.element).map(|element| &element.name);
        match name.filter(|name| &*name.local == "script" && (name.ns == ns!(html) || name.ns == ns!(svg))) {
            Some(_) => ProcessResult::Script(closed.element),
            None => ProcessResult::Continue,
        }
    }

    fn end_tag(&self, name: &QualName) -> ProcessResult<NodeId> {
        let reach = self.builder.limits.get().max_depth;
        let unclosed = self.open.borrow().iter().rev().take(reach).position(|open| open.name == *name);
        if unclosed != Some(0) {
            self.complain("an end tag does not match its start tag");
        }
        unclosed
            .and_then(|unclosed| (0..=unclosed).map(|_| self.close()).last())
            .unwrap_or(ProcessResult::Continue)
    }

    fn text(&self, text: StrTendril) {
        if !self.is_outside_root() {
            self.builder.dom.borrow_mut().insert_text(self.parent(), text, None);
        } else if !text.trim_ascii().is_empty() {
            self.complain("there is text outside the root element");
        }
    }

    fn leaf(&self, create: impl FnOnce(&mut crate::Dom, NodeId) -> NodeId) {
        let parent = self.parent();
        let document = self.builder.dom.borrow().owner(parent);
        let node = create(&mut self.builder.dom.borrow_mut(), document);
        if self.builder.dom.borrow().check_insertion(parent, node, None, |_| false).is_ok() {
            self.builder.insert(parent, node, None);
        } else {
            self.complain("a doctype is out of place");
        }
    }
}

impl TokenSink for XmlBuilder {
    type Handle = NodeId;

    fn process_token(&self, token: Token) -> ProcessResult<NodeId> {
        if !matches!(token, Token::ParseError(_)) {
            self.progressed.set(true);
        }
        match token {
            _ if self.builder.is_full() => {}
            Token::Tag(tag) => match tag.kind {
                TagKind::StartTag => self.start(tag),
                TagKind::EmptyTag => {
                    self.start(tag);
                    return self.close();
                }
                TagKind::EndTag => return self.end_tag(&tag.name),
                TagKind::ShortTag => {
                    self.complain("an end tag has no name");
                    return self.close();
                }
            },
            Token::Characters(text) => self.text(text),
            Token::Comment(text) => self.leaf(|dom, document| dom.create_comment(document, text)),
            Token::ProcessingInstruction(Pi { target, .. }) if &*target == "xml" => {}
            Token::ProcessingInstruction(Pi { target, data }) => {
                self.leaf(|dom, document| dom.create_instruction(document, Instruction { target, data }));
            }
            Token::Doctype(doctype) => {
                let [name, public_id, system_id] =
                    [doctype.name, doctype.public_id, doctype.system_id].map(Option::unwrap_or_default);
                self.leaf(|dom, document| {
                    dom.create_doctype(document, Doctype { name, public_id, system_id })
                });
            }
            Token::NullCharacter => self.complain("there is a null character"),
            Token::ParseError(reason) => self.complain(&reason),
            Token::EndOfFile if !self.open.borrow().is_empty() => self.complain("an element is not closed"),
            Token::EndOfFile => {
                if self.is_outside_root()
                    && self.builder.dom.borrow().document_element(self.builder.root).is_none()
                {
                    self.complain("there is no root element");
                }
            }
        }
        ProcessResult::Continue
    }
}
