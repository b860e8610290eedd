//! The interfaces of SVG and MathML elements, as far as charts and icon libraries use them.
//!
//! <https://svgwg.org/svg2-draft/types.html>

mod measure;

use ::dom::ns;

use crate::bindings::*;

pub static MODULE: Module =
    Module::new().interfaces(INTERFACES).libraries(&[&ATTRIBUTES]).node_interface(|dom, node| {
        let name = &dom.element(node)?.name;
        match name.ns {
            ns!(svg) => Some(interface_for(&name.local)),
            ns!(mathml) => Some(&MATHML_ELEMENT),
            _ => None,
        }
    });

static ATTRIBUTES: Library = library!("svg/attributes.js")
    .globals(&[
        "SVGAnimatedString",
        "SVGAnimatedLength",
        "SVGAnimatedRect",
        "SVGAnimatedTransformList",
        "SVGLength",
        "SVGTransform",
        "SVGTransformList",
    ])
    .natives(&[measure::LENGTH_OF])
    .exposed(Exposure::Window);

/// An attribute that is reflected as an object of the class `class`.
const fn animated(name: &'static str, class: &'static str) -> Member {
    getter(name, |c| {
        let attribute = if c.member().name == "className" { "class" } else { c.member().name };
        c.same_object(|| {
            c.new_object(
                &c.library_export(&ATTRIBUTES, c.member().key)?,
                &[c.this.clone(), c.string(attribute)],
            )
        })
    })
    .key(class)
}

const fn length(name: &'static str) -> Member {
    animated(name, "SVGAnimatedLength")
}

/// A method that gives a new object of the global class `class`.
const fn creating(name: &'static str, class: &'static str) -> Member {
    method(name, 0, |c| c.new_object(&c.get(&c.global, c.member().key)?, &[c.value(0)])).key(class)
}

const HREF: Member = animated("href", "SVGAnimatedString");
const VIEW_BOX: Member = animated("viewBox", "SVGAnimatedRect");
const BOX: Member = include(&[length("x"), length("y"), length("width"), length("height")]);

fn owner_svg(c: &Call) -> Result {
    let dom = c.dom();
    let owner = dom.ancestors(c.node()).find(|&ancestor| dom.local_name(ancestor) == "svg");
    drop(dom);
    c.ret(owner)
}

/// Declares each interface with its parent, its elements' names and its members.
macro_rules! interfaces {
    ($($static:ident $name:literal: $parent:path, [$($tag:literal),*], [$($member:expr),* $(,)?];)*) => {
        $(static $static: Interface = Interface::new($name).extends(&$parent).members(&[$($member),*]);)*

        static INTERFACES: &[&Interface] = &[$(&$static),*];

        fn interface_for(local_name: &str) -> &'static Interface {
            match local_name {
                $($($tag => &$static,)*)*
                _ => &SVG_ELEMENT,
            }
        }
    };
}

interfaces! {
    MATHML_ELEMENT "MathMLElement": crate::dom::ELEMENT, [], [];
    SVG_ELEMENT "SVGElement": crate::dom::ELEMENT, [], [
        animated("className", "SVGAnimatedString"),
        getter("ownerSVGElement", owner_svg),
        getter("viewportElement", owner_svg),
    ];
    GRAPHICS "SVGGraphicsElement": SVG_ELEMENT, [], [
        animated("transform", "SVGAnimatedTransformList"),
        include(measure::OF_GRAPHICS),
    ];
    SVG "SVGSVGElement": GRAPHICS, ["svg"], [
        BOX,
        VIEW_BOX,
        creating("createSVGPoint", "DOMPoint"),
        creating("createSVGMatrix", "DOMMatrix"),
        creating("createSVGRect", "DOMRect"),
        creating("createSVGTransform", "SVGTransform"),
        creating("createSVGTransformFromMatrix", "SVGTransform"),
        method("getElementById", 1, |c| {
            let id = c.text(0)?;
            let found = c.dom().element_by_id(c.node(), &id);
            c.ret(found)
        }),
    ];
    GROUP "SVGGElement": GRAPHICS, ["g"], [];
    ANCHOR "SVGAElement": GRAPHICS, ["a"], [HREF, animated("target", "SVGAnimatedString")];
    DEFS "SVGDefsElement": GRAPHICS, ["defs"], [];
    SWITCH "SVGSwitchElement": GRAPHICS, ["switch"], [];
    SYMBOL "SVGSymbolElement": GRAPHICS, ["symbol"], [VIEW_BOX];
    USE "SVGUseElement": GRAPHICS, ["use"], [BOX, HREF];
    IMAGE "SVGImageElement": GRAPHICS, ["image"], [BOX, HREF];
    FOREIGN_OBJECT "SVGForeignObjectElement": GRAPHICS, ["foreignObject"], [BOX];

    GEOMETRY "SVGGeometryElement": GRAPHICS, [], [include(measure::OF_GEOMETRY)];
    PATH_ELEMENT "SVGPathElement": GEOMETRY, ["path"], [];
    RECT "SVGRectElement": GEOMETRY, ["rect"], [BOX, length("rx"), length("ry")];
    CIRCLE "SVGCircleElement": GEOMETRY, ["circle"], [length("cx"), length("cy"), length("r")];
    ELLIPSE "SVGEllipseElement": GEOMETRY, ["ellipse"], [length("cx"), length("cy"), length("rx"), length("ry")];
    LINE "SVGLineElement": GEOMETRY, ["line"], [length("x1"), length("y1"), length("x2"), length("y2")];
    POLYLINE "SVGPolylineElement": GEOMETRY, ["polyline"], [];
    POLYGON "SVGPolygonElement": GEOMETRY, ["polygon"], [];

    TEXT_CONTENT "SVGTextContentElement": GRAPHICS, [], [include(measure::OF_TEXT)];
    TEXT_POSITIONING "SVGTextPositioningElement": TEXT_CONTENT, [], [];
    TEXT "SVGTextElement": TEXT_POSITIONING, ["text"], [];
    TSPAN "SVGTSpanElement": TEXT_POSITIONING, ["tspan"], [];
    TEXT_PATH "SVGTextPathElement": TEXT_CONTENT, ["textPath"], [HREF];

    GRADIENT "SVGGradientElement": SVG_ELEMENT, [], [HREF];
    LINEAR_GRADIENT "SVGLinearGradientElement": GRADIENT, ["linearGradient"], [length("x1"), length("y1"), length("x2"), length("y2")];
    RADIAL_GRADIENT "SVGRadialGradientElement": GRADIENT, ["radialGradient"], [length("cx"), length("cy"), length("r")];
    STOP "SVGStopElement": SVG_ELEMENT, ["stop"], [];
    CLIP_PATH "SVGClipPathElement": SVG_ELEMENT, ["clipPath"], [];
    FILTER "SVGFilterElement": SVG_ELEMENT, ["filter"], [BOX];
    MARKER "SVGMarkerElement": SVG_ELEMENT, ["marker"], [VIEW_BOX];
    MASK "SVGMaskElement": SVG_ELEMENT, ["mask"], [BOX];
    PATTERN "SVGPatternElement": SVG_ELEMENT, ["pattern"], [BOX, HREF, VIEW_BOX];

    DESC "SVGDescElement": SVG_ELEMENT, ["desc"], [];
    METADATA "SVGMetadataElement": SVG_ELEMENT, ["metadata"], [];
    SCRIPT "SVGScriptElement": SVG_ELEMENT, ["script"], [HREF];
    STYLE "SVGStyleElement": SVG_ELEMENT, ["style"], [];
    TITLE "SVGTitleElement": SVG_ELEMENT, ["title"], [];
    VIEW "SVGViewElement": SVG_ELEMENT, ["view"], [VIEW_BOX];
}
