//! Visible text, and the classes of hidden text.

use unbrowser_reader::Presence;
use unbrowser_reader::text::{HiddenText, hidden_summary};

use crate::{Loaded, prose};

fn text(html: &str) -> String {
    Loaded::html(html).text()
}

#[test]
fn blocks_part_words_and_inline_elements_do_not() {
    assert_eq!(
        text("<p>un<b>believ</b>able\n H<sub>2</sub>O<p>a<br>b<table><td>c<td>d"),
        "unbelievable H2O a b c d"
    );
    assert_eq!(text("<div style=display:flex><span>a</span><span>b</span></div>"), "a b");
    assert_eq!(text("Donau&shy;dampf&nbsp;schiff"), "Donaudampf schiff");
}

#[test]
fn code_values_and_fallbacks_are_never_text() {
    let page = Loaded::html(
        "<title>t</title>a<script>s</script><style>c{}</style><template>t</template><textarea>v</textarea>\
         <iframe>f</iframe><video>v</video><svg><title>i</title></svg><input value=v>",
    );
    assert_eq!(page.page().including_hidden(true).text(page.dom.document()), "a");
}

#[test]
fn shadow_roots_are_read_in_slot_order() {
    let host = "<div><template shadowrootmode=open>1 <slot name=b></slot> 3</template><i>unslotted</i><i slot=b>2</i></div>";
    assert_eq!(text(host), "1 2 3");
}

#[test]
fn concealed_text_is_left_out_counted_and_available() {
    for markup in [
        "<p hidden>MARK</p>",
        "<p style=visibility:hidden><b>MARK</b></p>",
        "<p style=opacity:0>MARK</p>",
        "<style>.z{display:none}</style><p class=z>MARK</p>",
        "<dialog>MARK</dialog>",
        "<p style=position:absolute;left:-9000px>MARK</p>",
        "<div class='modal fade' style=opacity:0>MARK</div>",
    ] {
        let page = Loaded::html(&format!("<p>a</p>{markup}<p>b</p>"));
        assert_eq!(page.text(), "a b", "{markup}");
        assert_eq!(
            hidden_summary(&page.page()),
            HiddenText { chars: 4, blocks: 1, revealed_chars: 0 },
            "{markup}"
        );
        assert_eq!(page.page().including_hidden(true).text(page.dom.document()), "a MARK b", "{markup}");
    }
}

#[test]
fn a_child_may_undo_invisibility() {
    assert_eq!(text("<div style=visibility:hidden>no <p style=visibility:visible>yes</p> no</div>"), "yes");
}

#[test]
fn panels_are_collapsed() {
    for markup in [
        "<details><summary>Dogs?</summary><p id=x>MARK</p></details>",
        "<div role=tabpanel hidden><p id=x>MARK</p></div>",
        "<p id=x hidden=until-found>MARK</p>",
        "<button aria-expanded=false aria-controls=x>Dogs?</button><hr><p id=x hidden>MARK</p>",
        "<h3><button aria-expanded=false>Dogs?</button></h3><div style=visibility:hidden><p id=x>MARK</p></div>",
        "<div class=tab-content><div style=display:none id=x>MARK</div></div>",
    ] {
        let page = Loaded::html(markup);
        assert_eq!(page.page().presence(page.id("x")), Presence::Collapsed, "{markup}");
        assert!(page.text().contains("MARK"), "{markup}");
    }
}

#[test]
fn a_closed_menu_is_no_panel() {
    assert_eq!(
        text("<button aria-expanded=false aria-haspopup=true>File</button><ul hidden><li>Quit</ul>"),
        "File"
    );
    assert_eq!(text("<nav><button aria-expanded=false>Shop</button><ul hidden><li>Hats</ul></nav>"), "Shop");
}

#[test]
fn content_waiting_for_its_entrance_is_shown() {
    assert_eq!(
        text("<p data-aos=fade-up style=opacity:0>a<p style='opacity:0;transform:translateY(20px)'>b"),
        "a b"
    );
    assert_eq!(text("<div class='wow slideIn' style=visibility:hidden><p>a</p></div>"), "a");
}

#[test]
fn a_hidden_body_is_read() {
    for style in ["display:none", "visibility:hidden", "opacity:0"] {
        let page = Loaded::html(&format!("<body style={style}><p>Open <b>daily</b><p hidden>no"));
        assert_eq!(page.text(), "Open daily");
        assert_eq!(hidden_summary(&page.page()).revealed_chars, 9);
    }
}

#[test]
fn a_wrapper_is_opened_only_if_it_is_most_of_a_page_whose_scripts_have_not_run() {
    let wrapper = format!("<div hidden><p>MARK {}</p></div>", prose(20));
    let mut page = Loaded::html(&format!("<h1>Ferries</h1>{wrapper}"));
    assert!(page.text().contains("MARK"));
    assert!(!text(&format!("<p>{}</p>{wrapper}", prose(10))).contains("MARK"));
    let document = page.dom.document();
    page.dom.info_mut(document).scripting = true;
    assert_eq!(page.text(), "Ferries");
}

#[test]
fn streamed_segments_replace_their_fallbacks() {
    let shell =
        r#"<main><!--$?--><template id="B:0"></template><!--$-->Loading<!--/$-->…<!--/$--> end</main>"#;
    let late = r#"<div hidden id="S:1"><table><tr><td>a</tr><template id="P:2"></template></table></div>
        <table hidden><tbody id="S:2"><tr><td>b</tbody></table>
        <script>$RS("S:2","P:2")</script><script>$RC("B:0","S:1")</script>"#;
    assert_eq!(text(&format!("{shell}{late}")), "a b end");
    assert_eq!(text(&format!(r#"{shell}<div hidden id="S:0">saved</div>"#)), "saved end");
    assert_eq!(text(shell), "Loading… end");
}

#[test]
fn a_segment_that_holds_its_own_placeholder_stays_put() {
    assert_eq!(text(r#"a<div hidden id="S:0"><template id="P:0"></template>b</div>"#), "a");
}

#[test]
fn text_can_be_cut_short() {
    let page = Loaded::html("<p>héllo</p><p>world</p>");
    assert_eq!(page.page().text_up_to(page.dom.document(), 7), "héllo w");
}
