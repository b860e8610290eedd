//! What an element's tag, role and names say about its purpose.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range};
use std::sync::LazyLock;

use dom::{Dom, NodeId};
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::token::Token;
use crate::text::words;

/// A set of purposes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Hints(u64);

impl Hints {
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    /// The position of each purpose, below [`Hints::COUNT`].
    pub fn positions(self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)))
            .take_while(|&bits| bits != 0)
            .map(|bits| bits.trailing_zeros() as usize)
    }
}

impl BitOr for Hints {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Hints {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOrAssign for Hints {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Declares each purpose with what signals it: `<tag>`, `[role]`, or a word of a class, id or similar name.
macro_rules! purposes {
    ($($name:ident: $signals:literal,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Position { $($name,)* }

        impl Hints {
            $(pub const $name: Self = Self(1 << Position::$name as u32);)*
            pub const COUNT: usize = SIGNALS.len();
        }

        const SIGNALS: &[(Hints, &str)] = &[$((Hints::$name, $signals),)*];
    };
}

purposes! {
    MAIN: "<main> [main]",
    ARTICLE: "<article> [article]",
    NAV: "<nav> [navigation] [menu] [menubar] [search] <search>",
    ASIDE: "<aside> [complementary]",
    HEADER: "<header> [banner]",
    FOOTER: "<footer> [contentinfo]",
    SECTION: "<section>",
    FORM: "<form> <fieldset>",
    CONTROL: "<button> <label> <legend> [button] [tab] btn button",
    HEADING: "<h1> <h2> <h3> <h4> <h5> <h6> [heading]",
    PARAGRAPH: "<p>",
    LIST: "<ul> <ol> <dl>",
    TABLE: "<table>",
    CODE: "<pre> <code>",
    QUOTE: "<blockquote> quote tweet testimonial testimonials",
    CAPTION: "<figcaption> <figure> caption credit credits gallery photo bildunterschrift",
    DIALOG: "<dialog> [dialog] [alertdialog] modal popup drawer overlay tooltip popover lightbox offcanvas",
    CONSENT: "cookie cookies consent gdpr onetrust cmplz cky",
    MENU: "nav navbar navigation navi menu submenu megamenu dropdown toolbar topbar navbox skip",
    TRAIL: "breadcrumb breadcrumbs crumbs pagination pager paging pagenav prev next previous toc",
    SIDEBAR: "sidebar aside rail secondary sidenav",
    WIDGET: "widget widgets",
    NAMED_HEADER: "header masthead",
    NAMED_FOOTER: "footer foot colophon copyright legal disclaimer disclosure",
    BODY: "content body text entry story prose richtext rte wysiwyg markdown article main",
    COMMENTS: "comment comments commentlist disqus respond kommentar kommentare comentarios",
    POST: "post message reply answer thread topic forum bbp postbody postbit cooked",
    USER: "author byline bio user username profile avatar signature member poster",
    META: "<time> meta date time timestamp published tags tag categories dateline stats",
    RELATED: "related recommended recommendations recommendation similar popular trending latest recent \
              upsell upsells crosssell outbrain taboola jp teaser more also",
    SHARE: "share sharing social sharedaddy addtoany follow like likes print",
    PROMOTION: "ad ads advert advertisement advertising sponsor sponsored promo banner cta newsletter subscribe \
                subscription signup login paywall donate",
    PRODUCT: "product products price sku woocommerce",
    DETAILS: "<details> description desc specs spec specification specifications features details overview \
              faq faqs accordion",
    REVIEWS: "review reviews rating ratings stars yotpo jdgm",
    CARD: "card cards tile grid listing results result collection",
    FILTER: "filter filters facet facets sort sorting refinement swatch variant cart",
    CAROUSEL: "carousel slider swiper slick slide splide",
    TITLE: "title headline heading hero",
    ASSISTIVE: "sr visually visuallyhidden screenreader reader hidden hide invisible mobile",
}

static BY_SIGNAL: LazyLock<FxHashMap<Token, Hints>> = LazyLock::new(|| {
    let mut table = FxHashMap::<Token, Hints>::default();
    for &(hints, signals) in SIGNALS {
        for signal in signals.split_ascii_whitespace() {
            *table.entry(Token::name(signal)).or_default() |= hints;
        }
    }
    table
});

/// Utility classes run to hundreds of words; the telling ones come early.
const MAX_WORDS_IN_NAME: usize = 16;

/// The hints of every region of a layout, and the tokens that they came from.
pub(crate) struct Markup {
    pub hints: Vec<Hints>,
    tokens: Vec<Token>,
    /// Where each region's tokens start, and then where the last one's end.
    starts: Vec<u32>,
}

impl Markup {
    pub fn of(dom: &Dom, layout: &Layout) -> Self {
        let mut markup =
            Self { hints: Vec::with_capacity(layout.regions.len()), tokens: Vec::new(), starts: vec![0] };
        let mut known_classes = FxHashMap::<&str, (Hints, Range<usize>)>::default();
        for region in &layout.regions {
            let mut hints = markup.add_own(dom, region.node);
            if let Some(class) = dom.attr(region.node, "class") {
                hints |= if let Some((known, tokens)) = known_classes.get(class) {
                    markup.tokens.extend_from_within(tokens.clone());
                    *known
                } else {
                    let start = markup.tokens.len();
                    let found = markup.add_name(class);
                    known_classes.insert(class, (found, start..markup.tokens.len()));
                    found
                };
            }
            markup.hints.push(hints);
            markup.starts.push(markup.tokens.len() as u32);
        }
        markup
    }

    pub fn tokens(&self, region: usize) -> &[Token] {
        &self.tokens[self.starts[region] as usize..self.starts[region + 1] as usize]
    }

    /// Everything but the class.
    fn add_own(&mut self, dom: &Dom, node: NodeId) -> Hints {
        if dom.element(node).is_none() {
            return Hints::default();
        }
        let tag = dom.tag(node);
        let mut hints = if tag.contains('-') {
            self.add_name(tag)
        } else {
            self.add(Token::name("<").then(tag).then(">"))
        };
        for attribute in dom.attrs(node) {
            match (&*attribute.name.local, &*attribute.value) {
                ("role", role) => hints |= self.add(Token::name("[").then(role).then("]")),
                ("aria-hidden", "true") => hints |= self.add(Token::name("[aria-hidden]")) | Hints::ASSISTIVE,
                // A heading's or a section's id is made from its text.
                ("id", _) if hints.has(Hints::HEADING) => {}
                (
                    "id" | "itemprop" | "rel" | "slot" | "data-testid" | "data-test" | "data-component",
                    name,
                ) => {
                    hints |= self.add_name(name);
                }
                _ => {}
            }
        }
        hints
    }

    fn add_name(&mut self, name: &str) -> Hints {
        let words = words(name).filter(|word| word.len() > 1).take(MAX_WORDS_IN_NAME);
        words.fold(Hints::default(), |hints, word| hints | self.add(Token::name(word)))
    }

    fn add(&mut self, token: Token) -> Hints {
        self.tokens.push(token);
        BY_SIGNAL.get(&token).copied().unwrap_or_default()
    }
}
