//! Boxes. The expected rectangles are Chromium's.

use unbrowser_style::{Rect, ScrollAlign, Styles};

use crate::Page;

impl Page {
    fn rect(&self, id: &str) -> Option<[f32; 4]> {
        let rect = self.styles.layout(&self.dom).client_rect(self.node(id));
        rect.map(|Rect { x, y, width, height }| [x, y, width, height])
    }
}

#[test]
fn boxes_are_where_chromium_puts_them() {
    let cases = [
        ("<div style='height:30px;margin-bottom:9px'></div><div id=a style='margin-top:5px'>text</div>", [0, 39, 1280, 18]),
        ("<div id=a style='width:50%;height:10vh;margin:auto;padding:4px;border:1px solid'></div>", [315, 0, 650, 100]),
        ("<x-app style='height:5px'><div id=a style='height:20px'></div></x-app>", [0, 0, 1280, 20]),
        ("<div style='display:flex;gap:10px;height:50px'><i style='width:200px'></i><i id=a style='flex:1'></i></div>", [210, 0, 1070, 50]),
        (
            "<div style='display:flex;flex-direction:column;height:700px'><div style='height:48px'></div>
             <div style='flex:1 1 auto;height:0;min-height:0'><div id=a style='height:100%'></div></div></div>",
            [0, 48, 1280, 652],
        ),
        (
            "<div style='display:grid;grid-template-columns:80px repeat(2,1fr)'><i></i><i></i><i style='height:7px'></i><i></i><i id=a>x</i></div>",
            [80, 7, 600, 18],
        ),
        (
            "<div style='position:relative;top:10px;height:100px'><div><b id=a style='position:absolute;inset:5px 5px 5px auto;width:20px'></b></div></div>",
            [1255, 15, 20, 90],
        ),
        ("<b id=a style='position:fixed;top:50%;left:50%;width:100px;height:40px;transform:translate(-50%,-50%)'></b>", [590, 430, 100, 40]),
        ("<div><p id=a style='margin:30px 0;height:5px'></div>", [0, 30, 1280, 5]),
        ("<i style='float:left;width:200px;height:90px'></i><div id=a style='margin-left:220px;height:9px'></div>", [220, 0, 1060, 9]),
        (
            "<div style='display:grid;height:300px;grid-template-areas:\"h h\" \"n m\";grid-template-columns:10em 1fr;grid-template-rows:40px 1fr'><i id=a style='grid-row-start:m;grid-column-start:m'></i></div>",
            [160, 40, 1120, 260],
        ),
        ("<div style='height:200px'><x-app><div id=a style='height:50%;width:min(100% - 80px, 600px)'></div></x-app></div>", [0, 0, 600, 100]),
        ("<style>#a{display:inline-block;float:right} #a::before{content:'';display:block;width:16px;height:12px}</style><i id=a></i>", [1264, 0, 16, 12]),
        ("<div id=a style='width:100px;height:40px;translate:5px 50%;scale:2;transform-origin:left top'></div>", [5, 20, 200, 80]),
        (
            "<style>@keyframes in{to{transform:none}}</style><b id=a style='position:fixed;inset:0 0 0 auto;width:280px;transform:translateX(100%);animation:in .1s forwards'>",
            [1000, 0, 280, 900],
        ),
        ("<div style='height:500px'><div id=a style='display:table-cell;max-width:200px'><div style='width:50px;height:9px'></div></div>", [0, 0, 50, 9]),
        ("<svg id=a viewBox='0 0 4 1' style='display:block'></svg>", [0, 0, 1280, 320]),
    ];
    for (html, expected) in cases {
        let page = Page::new(&format!("<body style='margin:0'>{html}"));
        assert_eq!(page.rect("a"), Some(expected.map(|length| length as f32)), "{html}");
    }
}

#[test]
fn what_is_not_rendered_has_no_box() {
    let page =
        Page::new("<div hidden><p id=a></p></div><details><summary id=b></summary><p id=c></p></details>");
    assert_eq!(["a", "b", "c"].map(|id| page.rect(id).is_some()), [false, true, false]);
}

#[test]
fn scrolling_moves_content_within_its_range() {
    let page = Page::new(
        "<body style='margin:0'><div id=s style='height:100px;overflow:auto'><div style='height:500px'></div><div id=a style='height:50px'>",
    );
    let (scroller, target) = (page.node("s"), page.node("a"));
    let mut layout = page.styles.layout(&page.dom);
    assert_eq!(layout.unclipped_rect(target, page.dom.document()), None);
    assert_eq!(layout.main_scroller(page.dom.document()), scroller);
    assert_eq!(layout.scroll_into_view(target, [ScrollAlign::Start; 2]), [scroller]);
    assert_eq!(layout.scroll_offset(scroller), [0.0, 450.0]);
    assert_eq!(layout.elements_at(page.dom.document(), [5.0, 60.0]).first(), Some(&target));
}

#[test]
fn kept_boxes_equal_fresh_ones_after_each_mutation() {
    let mut page = Page::new(
        "<style>.tall p{height:90px} .row{display:flex} .gone{display:none} .pin{position:absolute;bottom:0}  .in{position:relative}
         .left{float:left} .grid{display:grid;grid-template-columns:1fr 2fr} .grid>:last-child{height:7px} .mark::after{content:'new'} .line{display:inline}</style>
         <div id=a><p id=b>one</p><div id=c><template shadowrootmode=open><div id=d><slot></slot></div></template><p id=e>two</p></div></div><p id=f>",
    );
    page.dom.record_for_scripts();
    let nodes = ["a", "b", "c", "d", "e", "f"].map(|id| page.node(id));
    let mut seed = 7_usize;
    let mut pick = |count: usize| {
        seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        (seed >> 16) % count
    };
    for step in 0..600 {
        let (node, other) = (nodes[pick(6)], nodes[pick(6)]);
        match pick(4) {
            0 => page.dom.set_attr(
                node,
                "class",
                ["", "tall", "row", "gone", "pin", "in", "left", "grid", "mark", "line"][pick(10)],
            ),
            1 => page.dom.set_attr(
                node,
                "style",
                ["", "padding:5%", "font-size:30px", "display:contents"][pick(4)],
            ),
            2 => drop(page.dom.try_insert(other, node, None)),
            _ => {
                page.dom.append(page.dom.body(page.dom.document()).unwrap(), nodes[[0, 1, 2, 4, 5][pick(5)]])
            }
        }
        let fresh = Styles::new();
        for node in nodes {
            assert_eq!(
                page.styles.layout(&page.dom).client_rect(node),
                fresh.layout(&page.dom).client_rect(node),
                "step {step}: {}",
                page.dom.outer_html(page.dom.body(page.dom.document()).unwrap())
            );
        }
    }
}

#[test]
fn long_lists_keep_their_order_through_any_changes() {
    for container in ["", "display:flex;flex-direction:column", "display:grid"] {
        let mut page = Page::new(&format!("<body style='margin:0'><div id=a style='{container}'></div>"));
        page.dom.record_for_scripts();
        let (list, mut rows) = (page.node("a"), Vec::new());
        for step in 0..900_usize {
            let (row, index) =
                (page.dom.create_html_element(page.dom.document(), "div"), step * 7919 % (rows.len() + 1));
            page.dom.set_attr(row, "style", "height:10px");
            page.dom.try_insert(list, row, rows.get(index).copied()).unwrap();
            rows.insert(index, row);
            if step % 3 == 2 {
                page.dom.remove(rows.remove(step * 31 % rows.len()));
            }
            let (mut layout, index) = (page.styles.layout(&page.dom), index % rows.len());
            assert_eq!(layout.client_rect(rows[index]).unwrap().y, 10.0 * index as f32, "{container} {step}");
            assert_eq!(layout.client_rect(list).unwrap().height, 10.0 * rows.len() as f32);
        }
    }
}

#[test]
fn the_centre_of_a_box_hits_its_element() {
    let page = Page::new(
        "<p>Some text, <a id=a href=#>a link that is long enough to wrap in a narrow paragraph</a> and <input id=b>.
         <div style='width:90px'><label id=c style='float:left'>Name</label><button id=d>Go</button></div>
         <table><tr><td>One<td><a id=e href=#>Two</a></table>
         <div style='overflow:hidden;height:9px'><b id=f style='position:absolute;top:400px;rotate:30deg'>Free</b></div>
         <div style='position:relative;z-index:1'><b id=g style='position:fixed;inset:500px 0 0'></b></div>
         <div style='position:relative;z-index:0'><b style='position:fixed;inset:500px 0 0;z-index:9'></b></div>
         <div style='position:fixed;inset:0;pointer-events:none'></div>
         <div style='height:40px;overflow:auto'><div style='height:900px'></div><a id=h href=#>Deep</a></div>",
    );
    let mut layout = page.styles.layout(&page.dom);
    for id in ["a", "b", "c", "d", "e", "f", "g", "h"] {
        layout.scroll_into_view(page.node(id), [ScrollAlign::IfNeeded; 2]);
        let centre = layout.client_rect(page.node(id)).unwrap().centre();
        assert_eq!(layout.elements_at(page.dom.document(), centre).first(), Some(&page.node(id)), "{id}");
    }
}

#[test]
fn any_depth_is_measured_without_overflowing_the_stack() {
    let measure = || {
        let mut page =
            Page::new("<style>b{display:grid} i{display:flex} u{float:left}</style><div id=a></div>");
        let mut parent = page.node("a");
        for tag in ["span", "b", "i", "p", "u"].into_iter().cycle().take(5001) {
            let child = page.dom.create_html_element(page.dom.document(), tag);
            page.dom.append(parent, child);
            parent = child;
        }
        assert!(page.rect("a").is_some());
        assert_eq!(page.styles.computed_value(&page.dom, parent, "display"), "inline");
    };
    // Half of the page thread's stack.
    std::thread::Builder::new().stack_size(8 << 20).spawn(measure).unwrap().join().unwrap();
}

#[test]
fn a_textarea_scrolls_as_far_as_its_lines_reach() {
    let style = "height:0;line-height:20px;padding:3px";
    let page = Page::new(&format!(
        "<textarea id=a style='{style}'></textarea><textarea id=b style='{style}'>1\n2\n</textarea>"
    ));
    let height = |id| page.styles.layout(&page.dom).scroll_size(page.node(id)).unwrap()[1];
    assert_eq!([height("a"), height("b")], [26.0, 66.0]);
}
