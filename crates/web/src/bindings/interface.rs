//! The description of one interface.

use std::sync::OnceLock;

use super::{Exotic, Member, Native, NodeId, Object};

/// The kinds of realm in which something exists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    Window,
    Worker,
    Everywhere,
    /// It has no global name.
    Nowhere,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Class,
    /// Its members live on the global object, which is its only instance.
    Global,
    Namespace,
    /// A second constructor for another interface, such as `Image`.
    Factory(&'static Interface),
}

pub(super) type Holds = fn(&Object, &mut dyn FnMut(NodeId));

/// Must be a `static`: interfaces are compared by address.
pub struct Interface {
    pub name: &'static str,
    pub parent: Option<&'static Interface>,
    pub(super) form: Form,
    pub(super) exposure: Exposure,
    pub(super) aliases: &'static [&'static str],
    pub(super) constructor: Option<(u8, Native)>,
    pub(super) members: &'static [Member],
    pub(super) exotic: Option<&'static Exotic>,
    pub(super) holds: Option<Holds>,
    /// Its place in the registry.
    pub(super) index: OnceLock<usize>,
}

impl Interface {
    /// An interface of windows, with no constructor.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            parent: None,
            form: Form::Class,
            exposure: Exposure::Window,
            aliases: &[],
            constructor: None,
            members: &[],
            exotic: None,
            holds: None,
            index: OnceLock::new(),
        }
    }

    /// An object of functions, such as `console`.
    pub const fn namespace(name: &'static str) -> Self {
        let mut interface = Self::new(name);
        interface.form = Form::Namespace;
        interface
    }

    /// `[LegacyFactoryFunction]`.
    pub const fn factory(
        name: &'static str,
        of: &'static Interface,
        required: u8,
        construct: Native,
    ) -> Self {
        let mut interface = Self::new(name).constructor(required, construct);
        interface.form = Form::Factory(of);
        interface
    }

    /// `[Global]`.
    pub const fn global(mut self) -> Self {
        self.form = Form::Global;
        self
    }

    pub const fn extends(mut self, parent: &'static Interface) -> Self {
        self.parent = Some(parent);
        self
    }

    pub const fn exposed(mut self, exposure: Exposure) -> Self {
        self.exposure = exposure;
        self
    }

    /// In workers too.
    pub const fn everywhere(self) -> Self {
        self.exposed(Exposure::Everywhere)
    }

    /// `[LegacyWindowAlias]`.
    pub const fn aliases(mut self, names: &'static [&'static str]) -> Self {
        self.aliases = names;
        self
    }

    /// `construct` finds `new.target` in `c.this`, and usually ends with [`Call::construct`](super::Call::construct).
    pub const fn constructor(mut self, required: u8, construct: Native) -> Self {
        self.constructor = Some((required, construct));
        self
    }

    pub const fn members(mut self, members: &'static [Member]) -> Self {
        self.members = members;
        self
    }

    /// Gives instances, and those of derived interfaces, indexed or named properties.
    pub const fn exotic(mut self, exotic: &'static Exotic) -> Self {
        self.exotic = Some(exotic);
        self
    }

    /// Reports the nodes in an instance's data, so that they live as long as it does. Derived interfaces inherit it.
    pub const fn holds(mut self, holds: Holds) -> Self {
        self.holds = Some(holds);
        self
    }

    /// This interface, then its ancestors.
    pub fn lineage(&'static self) -> impl Iterator<Item = &'static Interface> {
        std::iter::successors(Some(self), |interface| interface.parent)
    }

    /// Whether it is `other` or derives from it.
    pub fn is(&self, other: &Interface) -> bool {
        let mut interface = self;
        while !std::ptr::eq(interface, other) {
            let Some(parent) = interface.parent else { return false };
            interface = parent;
        }
        true
    }
}
