//! What one folder of this crate contributes: its tables, and its part in the page's life.

use super::{Dom, Interface, Library, Member, NodeId, Page, Realm, Value};

/// Finishes a click on an element; the flag says that the event was cancelled.
pub type ActivationSteps = Box<dyn FnOnce(&Realm, bool)>;

type NodeInterface = fn(&Dom, NodeId) -> Option<&'static Interface>;
type Effects = fn(&Realm, &[::dom::Effect]);
type Activation = fn(&Realm, NodeId, &Value) -> Option<ActivationSteps>;
type Holds = fn(&Page, &mut dyn FnMut(NodeId));

/// Hooks run in the order of `crate::MODULES`.
pub struct Module {
    pub(crate) interfaces: &'static [&'static Interface],
    pub(crate) partials: &'static [(&'static str, &'static [Member])],
    pub(crate) libraries: &'static [&'static Library],
    pub(crate) node_interface: Option<NodeInterface>,
    pub(crate) effects: Option<Effects>,
    pub(crate) activation: Option<Activation>,
    pub(crate) render: Option<fn(&Realm)>,
    pub(crate) holds: Option<Holds>,
}

impl Module {
    #[expect(clippy::new_without_default, reason = "it starts a static, which `Default` cannot")]
    pub const fn new() -> Self {
        Self {
            interfaces: &[],
            partials: &[],
            libraries: &[],
            node_interface: None,
            effects: None,
            activation: None,
            render: None,
            holds: None,
        }
    }

    pub const fn interfaces(self, interfaces: &'static [&'static Interface]) -> Self {
        Self { interfaces, ..self }
    }

    /// More members for interfaces, by name. `"WindowOrWorkerGlobalScope"` means both kinds of global;
    /// a name such as `"Date.prototype"` means a built-in, whose members get `this` unchecked.
    pub const fn partials(self, partials: &'static [(&'static str, &'static [Member])]) -> Self {
        Self { partials, ..self }
    }

    pub const fn libraries(self, libraries: &'static [&'static Library]) -> Self {
        Self { libraries, ..self }
    }

    /// Chooses the interface of a node's wrapper. The last module that answers wins.
    pub const fn node_interface(self, hook: NodeInterface) -> Self {
        Self { node_interface: Some(hook), ..self }
    }

    /// Receives what one native call, task or run of the parser did to the DOM. It may run script.
    pub const fn effects(self, hook: Effects) -> Self {
        Self { effects: Some(hook), ..self }
    }

    /// Asked, before a `click` event is dispatched, about its target and then each ancestor, until one has
    /// activation behaviour. It performs that element's pre-activation steps, and returns the rest.
    pub const fn activation(self, hook: Activation) -> Self {
        Self { activation: Some(hook), ..self }
    }

    /// Runs for each window when the rendering would be updated: the event loop has nothing else to do at
    /// this instant, and a task has run since the last time. Observers of boxes deliver here.
    pub const fn render(self, hook: fn(&Realm)) -> Self {
        Self { render: Some(hook), ..self }
    }

    /// Reports the nodes in the module's page and realm state, so that they are not freed.
    pub const fn holds(self, hook: Holds) -> Self {
        Self { holds: Some(hook), ..self }
    }
}
