//! <https://html.spec.whatwg.org/multipage/browsers.html#sandboxing>

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    Downloads,
    Forms,
    Modals,
    Popups,
    PopupsToEscape,
    SameOrigin,
    Scripts,
    TopNavigation,
    TopNavigationByUser,
}

/// In the order of the variants.
const TOKENS: [&str; 9] = [
    "allow-downloads",
    "allow-forms",
    "allow-modals",
    "allow-popups",
    "allow-popups-to-escape-sandbox",
    "allow-same-origin",
    "allow-scripts",
    "allow-top-navigation",
    "allow-top-navigation-by-user-activation",
];

impl Permission {
    pub fn token(self) -> &'static str {
        TOKENS[self as usize]
    }
}

/// What a document is denied. The default denies nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sandbox {
    denied: u16,
}

impl Sandbox {
    /// Confines it further, to what a `sandbox` attribute or directive lists.
    pub fn and(self, tokens: &str) -> Self {
        let is_listed =
            |token: &str| tokens.split_ascii_whitespace().any(|given| given.eq_ignore_ascii_case(token));
        let allowed = TOKENS.iter().enumerate().map(|(bit, token)| u16::from(is_listed(token)) << bit);
        Self { denied: self.denied | !allowed.sum::<u16>() }
    }

    pub fn allows(self, permission: Permission) -> bool {
        self.denied & (1 << permission as usize) == 0
    }

    pub fn is_on(self) -> bool {
        self != Self::default()
    }
}
