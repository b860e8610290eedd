//! Making nodes, and tying documents and shadow roots to elements.

use std::cell::OnceCell;

use crate::tree::metadata::is_metadata;
use crate::{
    AttrNode, Attribute, CustomState, Doctype, DocumentInfo, Dom, DomError, Element, Flags, Instruction,
    NodeData, NodeId, QualName, Registry, ShadowInit, ShadowRoot, StrTendril, names, ns,
};

impl Dom {
    pub fn create_document(&mut self, mut info: DocumentInfo) -> NodeId {
        info.links = Default::default();
        let document = self.allocate(self.document(), NodeData::Document(Box::new(info)));
        let node = self.node_mut(document);
        node.owner = document;
        node.flags = Flags::CONNECTED;
        document
    }

    /// A detached element. An `is` attribute makes it a customized built-in, as in markup.
    pub fn create_element(&mut self, document: NodeId, name: QualName, mut attrs: Vec<Attribute>) -> NodeId {
        attrs.shrink_to_fit();
        let tag: &str = if name.ns == ns!(html) { &name.local } else { "" };
        let (is_template, is_custom) = (tag == "template", names::is_custom_element_name(tag));
        let is_metadata = is_metadata(&name.local);
        let data = Element { name, attrs, rare: None };
        let is = data.attr("is").filter(|_| !is_custom).map(str::to_owned);
        let element = self.allocate(document, NodeData::Element(data));
        if is_metadata {
            self.mark_metadata(element);
        }
        if is_custom {
            self.node_mut(element).custom = CustomState::Undefined;
        } else if let Some(is) = is {
            self.set_is_value(element, &is);
        }
        if is_template {
            let owner = self.template_owner(document);
            let content = self.allocate(owner, NodeData::Fragment { template: Some(element) });
            self.rare_mut(element).template_content = Some(content);
        }
        element
    }

    /// A detached HTML element without attributes.
    pub fn create_html_element(&mut self, document: NodeId, tag: &str) -> NodeId {
        self.create_element(document, names::html(tag), Vec::new())
    }

    /// For an element that a custom constructor has just made, which cannot know its prefix.
    pub fn set_prefix(&mut self, element: NodeId, prefix: Option<crate::Prefix>) {
        if let Some(element) = self.element_mut(element) {
            element.name.prefix = prefix;
        }
    }

    pub fn create_text(&mut self, document: NodeId, text: impl Into<StrTendril>) -> NodeId {
        self.allocate(document, NodeData::Text(text.into()))
    }

    pub fn create_cdata(&mut self, document: NodeId, text: impl Into<StrTendril>) -> NodeId {
        self.allocate(document, NodeData::CData(text.into()))
    }

    pub fn create_comment(&mut self, document: NodeId, text: impl Into<StrTendril>) -> NodeId {
        self.allocate(document, NodeData::Comment(text.into()))
    }

    pub fn create_instruction(&mut self, document: NodeId, instruction: Instruction) -> NodeId {
        self.allocate(document, NodeData::Instruction(Box::new(instruction)))
    }

    pub fn create_doctype(&mut self, document: NodeId, doctype: Doctype) -> NodeId {
        self.allocate(document, NodeData::Doctype(Box::new(doctype)))
    }

    pub fn create_fragment(&mut self, document: NodeId) -> NodeId {
        self.allocate(document, NodeData::Fragment { template: None })
    }

    pub fn create_attr(&mut self, document: NodeId, name: QualName, value: impl Into<StrTendril>) -> NodeId {
        self.allocate(
            document,
            NodeData::Attr(Box::new(AttrNode { name, element: None, value: value.into() })),
        )
    }

    /// <https://html.spec.whatwg.org/#appropriate-template-contents-owner-document>
    pub(crate) fn template_owner(&mut self, document: NodeId) -> NodeId {
        if let Some(owner) = self.info(document).links.template_owner {
            return owner;
        }
        let mut info = DocumentInfo::default();
        if !self.info(document).is_html {
            info = DocumentInfo::xml(info.url, "application/xml");
        }
        let owner = self.create_document(info);
        self.info_mut(owner).links.template_owner = Some(owner);
        self.info_mut(document).links.template_owner = Some(owner);
        owner
    }

    /// Shows `document` in a frame element, or with `None` empties the frame.
    pub fn set_content_document(&mut self, frame: NodeId, document: impl Into<Option<NodeId>>) {
        let document = document.into();
        if let Some(old) = std::mem::replace(&mut self.rare_mut(frame).content_document, document) {
            self.info_mut(old).links.frame_element = None;
        }
        if let Some(document) = document {
            self.info_mut(document).links.frame_element = Some(frame);
            self.mark_metadata(frame);
        }
    }

    /// <https://dom.spec.whatwg.org/#concept-attach-a-shadow-root>
    pub fn attach_shadow(&mut self, host: NodeId, init: ShadowInit) -> Result<NodeId, DomError> {
        if !may_host_shadow_root(self.tag(host)) {
            return Err(DomError::not_supported("This element cannot have a shadow root."));
        }
        if let Some(root) = self.shadow_root(host) {
            let existing = self.as_shadow_root_mut(root).map(|root| &mut root.init);
            match existing.filter(|old| old.declarative && !init.declarative && old.closed == init.closed) {
                Some(old) => old.declarative = false,
                None => return Err(DomError::not_supported("This element already has a shadow root.")),
            }
            while let Some(child) = self.first_child(root) {
                self.remove(child);
            }
            return Ok(root);
        }
        let available_to_internals = init.declarative
            || matches!(self.custom_state(host), CustomState::Precustomized | CustomState::Custom);
        let data = ShadowRoot {
            host,
            init,
            available_to_internals,
            slots: OnceCell::new(),
            assignment: OnceCell::new(),
        };
        let root = self.allocate(self.owner(host), NodeData::ShadowRoot(Box::new(data)));
        self.node_mut(root).flags = Flags::IN_SHADOW | (self.node(host).flags & Flags::CONNECTED);
        self.rare_mut(host).shadow_root = Some(root);
        self.has_shadow_roots = true;
        self.mark_metadata(host);
        self.touch_only(crate::Touched::Subtree(host));
        Ok(root)
    }

    /// The registry for a new element that is to go under `parent`.
    pub fn registry_under(&self, parent: NodeId) -> Registry {
        match self.data(parent) {
            NodeData::Fragment { template: Some(_) } => Registry::Global,
            _ => self.registry(parent),
        }
    }
}

fn may_host_shadow_root(tag: &str) -> bool {
    matches!(
        tag,
        "article"
            | "aside"
            | "blockquote"
            | "body"
            | "div"
            | "footer"
            | "h1"
            | "h2"
            | "h3"
            | "h4"
            | "h5"
            | "h6"
            | "header"
            | "main"
            | "nav"
            | "p"
            | "section"
            | "span"
    ) || names::is_custom_element_name(tag)
}
