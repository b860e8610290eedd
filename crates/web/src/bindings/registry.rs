//! All modules' tables, merged once per process. A native function's id is its place in `entries`.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::interface::Form;
use super::member::Kind;
use super::{Exotic, Exposure, Interface, Library, Member, Native, attribute, iterator, library, method};

/// What a lazily created global property stands for.
#[derive(Clone, Copy)]
pub(super) enum Global {
    Interface(&'static Interface),
    Export(&'static Library),
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Method {
        required: u8,
        call: Native,
    },
    Getter(Native),
    /// Follows its getter.
    Setter(Native),
    Constructor,
    /// Stands in for a global, as both getter and setter, until it is first used.
    Global(Global, Exposure),
    /// A member that is no function of ours.
    Inert,
}

pub(super) struct Entry {
    pub member: Member,
    pub role: Role,
    pub interface: &'static Interface,
    pub checks_this: bool,
}

pub(super) struct Layout {
    pub constructor: usize,
    pub members: Range<usize>,
    /// Its own and its ancestors' unforgeable members.
    pub unforgeable: Vec<usize>,
    pub exotic: Option<&'static Exotic>,
}

#[derive(Default)]
pub struct Registry {
    pub(super) entries: Vec<Entry>,
    pub(super) layouts: Vec<Layout>,
    pub(super) globals: Range<usize>,
    /// Members for the prototypes of the language's own classes.
    pub(super) builtins: Vec<(&'static str, Range<usize>)>,
    pub(super) libraries: FxHashMap<&'static str, (&'static Library, Range<usize>)>,
    by_name: FxHashMap<&'static str, &'static Interface>,
}

/// The owner of functions that belong to no interface.
pub(super) static FUNCTIONS: Interface = Interface::namespace("Window");

pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::build);
    &REGISTRY
}

fn extends(interface: &Interface, partial: &str) -> bool {
    partial == interface.name
        || (partial == "WindowOrWorkerGlobalScope"
            && matches!(interface.name, "Window" | "WorkerGlobalScope"))
}

impl Registry {
    fn build() -> Self {
        let modules = crate::MODULES.iter();
        let interfaces: Vec<_> = modules
            .clone()
            .flat_map(|module| module.interfaces)
            .copied()
            .chain([&iterator::ITERATOR])
            .collect();
        let partials: Vec<_> = modules.clone().flat_map(|module| module.partials).collect();
        let libraries = modules.flat_map(|module| module.libraries).copied().chain([&library::INTERFACES]);
        let mut registry = Self::default();
        for &interface in &interfaces {
            registry.add_interface(interface, &partials);
        }
        for (index, interface) in interfaces.iter().enumerate() {
            let members = interface.lineage().flat_map(|ancestor| registry.layout(ancestor).members.clone());
            registry.layouts[index].unforgeable =
                members.filter(|&id| registry.entries[id].member.unforgeable).collect();
        }
        for (name, members) in partials {
            if let Some(class) = name.strip_suffix(".prototype") {
                let start = registry.entries.len();
                registry.add_members(&FUNCTIONS, members);
                registry.builtins.push((class, start..registry.entries.len()));
            }
        }
        for library in libraries.clone() {
            let start = registry.entries.len();
            registry.add_members(&FUNCTIONS, library.natives);
            registry.libraries.insert(library.path, (library, start..registry.entries.len()));
        }
        let start = registry.entries.len();
        for interface in interfaces {
            registry.add_global(interface.name, Global::Interface(interface), interface.exposure);
            for alias in interface.aliases {
                registry.add_global(alias, Global::Interface(interface), Exposure::Window);
            }
        }
        for library in libraries {
            for name in library.globals {
                registry.add_global(name, Global::Export(library), library.exposure);
            }
        }
        registry.globals = start..registry.entries.len();
        registry
    }

    fn add_interface(&mut self, interface: &'static Interface, partials: &[&(&str, &'static [Member])]) {
        assert!(interface.index.set(self.layouts.len()).is_ok(), "{} is listed twice", interface.name);
        self.by_name.insert(interface.name, interface);
        let constructor = self.entries.len();
        self.add(interface, method(interface.name, 0, |c| c.ret(())).on_interface(), Role::Constructor);
        self.add_members(interface, interface.members);
        for (_, members) in partials.iter().filter(|partial| extends(interface, partial.0)) {
            self.add_members(interface, members);
        }
        let exotic = interface.lineage().find_map(|ancestor| ancestor.exotic);
        self.layouts.push(Layout {
            constructor,
            members: constructor + 1..self.entries.len(),
            unforgeable: Vec::new(),
            exotic,
        });
    }

    fn add_members(&mut self, interface: &'static Interface, members: &[Member]) {
        for &member in members {
            match member.kind {
                Kind::Method { required, call } => {
                    self.add(interface, member, Role::Method { required, call })
                }
                Kind::Attribute { get, set } => {
                    self.add(interface, member, Role::Getter(get));
                    if let Some(set) = set {
                        self.add(interface, member, Role::Setter(set));
                    }
                }
                Kind::Include(members) => self.add_members(interface, members),
                Kind::Generated(members) => self.add_members(interface, members()),
                Kind::Each { names, get, set } => {
                    for name in names {
                        self.add_members(interface, &[attribute(name, get, set)]);
                    }
                }
                Kind::Pairs(_) => {
                    self.add_members(interface, iterator::METHODS);
                    self.add(interface, member, Role::Inert);
                }
                Kind::Constant(_) | Kind::Indexed { .. } => self.add(interface, member, Role::Inert),
            }
        }
    }

    fn add_global(&mut self, name: &'static str, global: Global, exposure: Exposure) {
        self.add(&FUNCTIONS, method(name, 0, |c| c.ret(())), Role::Global(global, exposure));
    }

    fn add(&mut self, interface: &'static Interface, member: Member, role: Role) {
        let checks_this = !member.is_static && !matches!(interface.form, Form::Namespace);
        self.entries.push(Entry { member, role, interface, checks_this });
    }

    pub(super) fn index(&self, interface: &Interface) -> usize {
        *interface.index.get().unwrap_or_else(|| panic!("{} is in no module's interfaces", interface.name))
    }

    pub(super) fn layout(&self, interface: &Interface) -> &Layout {
        &self.layouts[self.index(interface)]
    }

    /// The members of `interface` itself, partials and mixins included. One with a setter comes twice.
    pub fn members(&self, interface: &Interface) -> impl Iterator<Item = &Member> {
        self.entries[self.layout(interface).members.clone()].iter().map(|entry| &entry.member)
    }

    pub fn interface(&self, name: &str) -> Option<&'static Interface> {
        self.by_name.get(name).copied()
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn every_partial_extends_an_interface() {
        for (name, _) in crate::MODULES.iter().flat_map(|module| module.partials) {
            assert!(
                name.ends_with(".prototype")
                    || registry().by_name.values().any(|interface| extends(interface, name)),
                "no interface {name}"
            );
        }
    }

    #[test]
    fn nothing_is_defined_twice() {
        let (registry, mut seen) = (registry(), FxHashSet::default());
        assert!(registry.entries.len() < js::MAX_FUNCTIONS);
        let ids =
            registry.layouts.iter().flat_map(|layout| layout.members.clone()).chain(registry.globals.clone());
        let repeated: Vec<_> = ids
            .map(|id| &registry.entries[id])
            .filter(|entry| !matches!(entry.role, Role::Setter(_) | Role::Inert))
            .map(|entry| (entry.interface.name, entry.member.name, entry.member.is_static))
            .filter(|key| !seen.insert(*key))
            .collect();
        assert_eq!(repeated, []);
    }
}
