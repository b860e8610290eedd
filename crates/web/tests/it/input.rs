//! A user's actions, and the events that they send.

use browsing::{Action, Button, Click, Modifiers};
use dom::{Activation, InputError, NodeId, UploadFile};
use serde_json::json;
use testkit::{Reply, Server};

use crate::harness::{Tab, on_page_thread};

/// `listen("a b")` records those events in `heard`, as `type@id`.
const RECORDER: &str = "<!doctype html><script>
    var heard = [];
    function listen(types) {
        for (const type of types.split(' '))
            addEventListener(type, (event) => heard.push(`${type}@${event.composedPath()[0].id}`), true);
    }
</script>";

fn with_page(html: &str, test: impl FnOnce(&Tab) + Send) {
    let server = Server::routes([("/", Reply::html(format!("{RECORDER}{html}")))]);
    on_page_thread(|| test(&Tab::open(&server.url("/"))));
}

impl Tab {
    fn by_id(&self, id: &str) -> NodeId {
        let dom = self.dom.borrow();
        dom.element_by_id(dom.document(), id).unwrap()
    }

    fn act(&self, action: Action) -> Activation {
        self.perform(action).unwrap()
    }

    fn click(&self, id: &str) -> Activation {
        self.act(Action::Click(self.by_id(id), Click::default()))
    }

    fn type_in(&self, id: &str, text: &str) {
        self.act(Action::Type(self.by_id(id), text.into()));
    }

    fn press(&self, keys: &[&str]) {
        for key in keys {
            self.act(Action::Press(None, key.to_string()));
        }
    }

    fn heard(&self) -> String {
        self.eval("heard.splice(0).join(' ')").as_str().unwrap().into()
    }

    fn requested_query(&self) -> Option<String> {
        self.take_visit()?.url.query().map(Into::into)
    }
}

#[test]
fn a_click_is_the_whole_pointer_sequence() {
    let page = "<input id=a autofocus><button id=b>b</button><script>
        listen('pointerover mouseover mousemove pointerdown mousedown blur focus focusin pointerup mouseup click')
    </script>";
    with_page(page, |tab| {
        assert_eq!(tab.heard(), "focus@a focusin@a");
        tab.click("b");
        assert_eq!(
            tab.heard(),
            "pointerover@b mouseover@b mousemove@b pointerdown@b mousedown@b blur@a focus@b focusin@b \
             pointerup@b mouseup@b click@b"
        );
    });
}

#[test]
fn a_cancelled_pointerdown_leaves_the_focus_where_its_handler_put_it() {
    let page = "<button id=b>b</button><p id=menu tabindex=-1>menu</p><script>
        b.onpointerdown = (event) => { event.preventDefault(); menu.focus() };
        listen('mousedown focus mouseup click')
    </script>";
    with_page(page, |tab| {
        tab.click("b");
        assert_eq!(tab.heard(), "focus@menu click@b");
    });
}

#[test]
fn a_click_lands_on_the_control_inside_a_component_or_a_wrapper() {
    let page = "<x-button id=host><template shadowrootmode=open><i></i><button><slot id=face></slot></button>
        </template>Go</x-button><li id=item> <a id=link href=#x>Link</a> </li>
        <label id=label>On <input id=box type=checkbox></label><button id=off disabled></button>
        <script>listen('click change')</script>";
    with_page(page, |tab| {
        for id in ["host", "item", "label"] {
            tab.click(id);
        }
        assert_eq!(tab.click("off"), Activation::Disabled);
        assert_eq!(tab.heard(), "click@face click@link click@label click@box change@box");
    });
}

#[test]
fn typing_replaces_the_value_without_calling_the_pages_setter() {
    let page = "<input id=a value=old><button id=b></button><script>
        Object.defineProperty(a, 'value', { set() { heard.push('setter') } });
        listen('keydown beforeinput input keyup change')
    </script>";
    with_page(page, |tab| {
        tab.act(Action::Type(tab.by_id("a"), "new".into()));
        tab.click("b");
        assert_eq!(tab.heard(), "keydown@a beforeinput@a input@a keyup@a change@a");
        assert_eq!(tab.dom.borrow().value(tab.by_id("a")), "new");
    });
}

#[test]
fn typing_into_editable_content_keeps_its_first_paragraph() {
    let page =
        "<div id=a contenteditable><p>one</p><p>two</p></div><div id=b contenteditable><p><br></p></div>";
    with_page(page, |tab| {
        tab.act(Action::Type(tab.by_id("a"), "<new>".into()));
        tab.act(Action::Type(tab.by_id("b"), "ab".into()));
        tab.press(&["Backspace", "c"]);
        assert_eq!(tab.eval("[a.innerHTML, b.innerHTML]"), json!(["<p>&lt;new&gt;</p>", "<p>ac</p>"]));
    });
}

#[test]
fn keys_edit_move_the_focus_and_submit() {
    let page = "<form><input name=a value=x><input name=no disabled><input type=checkbox name=b>
        <select name=c><option>1<option>2</select><input name=d value=a🐟c><button name=go></button></form>";
    with_page(page, |tab| {
        tab.press(&["Tab", "Shift+y", "Tab", "Space", "Tab", "ArrowDown", "Tab"]);
        tab.press(&["End", "ArrowLeft", "Backspace", "b", "Enter"]);
        assert_eq!(tab.requested_query().unwrap(), "a=Y&b=on&c=2&d=abc&go=");
        let unknown = tab.perform(Action::Press(None, "Entre".into()));
        assert_eq!(unknown, Err(InputError::UnknownKey("Entre".into())));
    });
}

#[test]
fn a_form_is_validated_and_its_listeners_add_entries() {
    let page = "<form id=f><select id=s name=s required><option><option value=1>One</select>
        <input id=u name=u type=file></form><script>
        listen('change');
        f.onformdata = (event) => event.formData.append('size', u.files[0].size)
    </script>";
    with_page(page, |tab| {
        let submit = Action::Submit(tab.by_id("f"), None);
        let problem = (tab.by_id("s"), "Please select an item in the list.".into());
        assert_eq!(tab.act(submit.clone()), Activation::Invalid(vec![problem]));
        let file = UploadFile { name: "a.txt".into(), mime: "text/plain".into(), bytes: b"abc".into() };
        tab.act(Action::Select(tab.by_id("s"), vec!["One".into()]));
        tab.act(Action::SetFiles(tab.by_id("u"), vec![file]));
        tab.act(submit);
        assert_eq!(tab.heard(), "change@s change@u");
        assert_eq!(tab.requested_query().unwrap(), "s=1&u=a.txt&size=3");
    });
}

#[test]
fn hovering_enters_and_leaves_only_what_changes() {
    let page = "<nav id=nav><b id=a>a</b><b id=b>b</b></nav><script>listen('mouseout mouseleave')</script>";
    with_page(page, |tab| {
        tab.act(Action::Hover(tab.by_id("a")));
        tab.act(Action::Hover(tab.by_id("b")));
        assert_eq!(tab.heard(), "mouseout@a mouseleave@a");
        assert_eq!(tab.eval("nav.matches(':hover')"), json!(true));
    });
}

#[test]
fn escape_closes_a_modal_dialog() {
    with_page("<dialog id=d></dialog><script>listen('cancel close'); d.showModal()</script>", |tab| {
        tab.press(&["Escape"]);
        assert_eq!(tab.heard(), "cancel@d close@d");
    });
}

#[test]
fn a_click_has_a_count_a_button_and_modifiers() {
    let page =
        "<p id=a>a</p><script>for (const type of ['click', 'dblclick', 'contextmenu', 'auxclick', 'keydown'])
        addEventListener(type, (e) => heard.push([type, e.detail, e.button, e.shiftKey].join()))</script>";
    with_page(page, |tab| {
        let click = |click| tab.act(Action::Click(tab.by_id("a"), click));
        click(Click { count: 2, ..Click::default() });
        assert_eq!(tab.heard(), "click,1,0,false click,2,0,false dblclick,2,0,false");
        let modifiers = Modifiers { shift: true, ..Modifiers::default() };
        click(Click { count: 1, button: Button::Right, modifiers });
        assert_eq!(tab.heard(), "keydown,0,,true contextmenu,0,2,true auxclick,1,2,true");
    });
}

#[test]
fn only_a_target_that_wants_it_gets_the_drop() {
    let page = "<p id=card draggable=true>card</p><p id=wall>wall</p><p id=bin>bin</p><script>
        card.ondragstart = (e) => { e.dataTransfer.setData('text', 'x'); e.dataTransfer.effectAllowed = 'move' };
        card.ondragend = (e) => heard.push(e.dataTransfer.dropEffect);
        bin.ondragover = () => false;
        ondrop = (e) => heard.push(e.target.id + e.dataTransfer.getData('text'));
        listen('pointercancel mouseup click')</script>";
    with_page(page, |tab| {
        for to in ["wall", "bin"] {
            tab.act(Action::Drag { from: tab.by_id("card"), to: tab.by_id(to) });
        }
        assert_eq!(tab.heard(), "pointercancel@card none pointercancel@card binx move");
    });
}

#[test]
fn a_drag_follows_capture_and_moves_a_slider() {
    let page = "<input id=s type=range value=0 style='display:block;width:200px;margin:0'>
        <p id=mark style='margin-left:140px;width:20px'>|</p><p id=grip>grip</p>
        <script>grip.onpointerdown = (e) => grip.setPointerCapture(e.pointerId); listen('change pointerup')</script>";
    with_page(page, |tab| {
        for from in ["s", "grip"] {
            tab.act(Action::Drag { from: tab.by_id(from), to: tab.by_id("mark") });
        }
        assert_eq!(tab.heard(), "pointerup@mark change@s pointerup@grip");
        assert_eq!(tab.eval("Math.round(s.value / 5)"), json!(15));
    });
}

#[test]
fn typing_waits_for_what_the_focus_sets_off() {
    let page = "<input id=a readonly onfocus='setTimeout(() => { a.readOnly = false; a.value = `__` }, 10)'>
        <input id=b onfocus='c.focus()'><input id=c><input id=d onfocus='a.focus()'>";
    with_page(page, |tab| {
        for id in ["a", "b", "d"] {
            tab.type_in(id, &id.repeat(2));
        }
        assert_eq!(tab.eval("[b.value, c.value, d.value]"), json!(["", "bb", "dd"]));
    });
}

#[test]
fn line_breaks_make_paragraphs_and_press_no_enter() {
    let page =
        "<div id=a contenteditable><p>old</p></div><script>a.onkeydown = (e) => heard.push(e.key)</script>";
    with_page(page, |tab| {
        tab.type_in("a", "one\r\n\r\ntwo");
        assert_eq!(tab.eval("a.innerHTML"), json!("<p>one</p><p><br></p><p>two</p>"));
        assert!(!tab.heard().contains("Enter"));
    });
}

#[test]
fn an_editor_with_its_own_model_selects_it_and_gets_a_paste() {
    let page = "<textarea id=a></textarea><script>var model = 'old', all = false;
        a.onkeydown = (e) => !(all ||= e.key == 'a');
        a.onpaste = (e) => { a.title = model = (all ? '' : model) + e.clipboardData.getData('text'); return false }
    </script>";
    with_page(page, |tab| {
        tab.type_in("a", "f(\n  x)");
        assert_eq!(tab.eval("[model, a.value]"), json!(["f(\n  x)", ""]));
    });
}

#[test]
fn scrolling_passes_every_screen_of_a_pane_and_stops_at_its_end() {
    let page = "<div id=pane style='height:100px;overflow:auto'><div id=list style='height:400px'></div></div><script>
        pane.onscroll = () => { heard.push(pane.scrollTop); if (pane.scrollTop == 300) list.style.height = '900px' }
    </script>";
    with_page(page, |tab| {
        tab.act(Action::Scroll { to: Some(tab.by_id("pane")), pages: None });
        assert_eq!(tab.heard(), "100 200 300");
        tab.act(Action::Scroll { to: Some(tab.by_id("list")), pages: Some(-1.5) });
        assert_eq!(tab.heard(), "200 150");
    });
}

#[test]
fn a_backdrop_keeps_clicks_from_all_but_its_dialog_and_that_dialogs_lists() {
    let page = "<button id=under>a</button><div id=shade style='position:fixed;inset:0'></div>
        <div id=d role=dialog aria-modal=true style='position:fixed;top:90px'><button id=ok>b</button></div>
        <p id=row style='position:absolute;top:-900px'>c</p><script>listen('click')</script>";
    with_page(page, |tab| {
        let refusal = tab.perform(Action::Click(tab.by_id("under"), Click::default()));
        assert_eq!(refusal, Err(InputError::Covered(tab.dom.borrow().reference(tab.by_id("d")))));
        tab.click("ok");
        tab.click("row");
        tab.eval("shade.remove()");
        tab.click("under");
        assert_eq!(tab.heard(), "click@ok click@row click@under");
    });
}

#[test]
fn an_element_that_goes_when_it_is_pressed_is_not_clicked() {
    let page = "<ul id=list><li id=item onmousedown=this.remove()>Mull</ul><script>listen('click')</script>";
    with_page(page, |tab| {
        tab.click("item");
        assert_eq!(tab.heard(), "");
    });
}

#[test]
fn keys_and_scripts_share_one_clipboard_that_takes_no_password() {
    let page = "<input id=a value=tide autofocus><input id=b><input id=c type=password value=secret>
        <script>listen('copy cut paste')</script>";
    with_page(page, |tab| {
        tab.press(&[
            "Control+a",
            "Control+x",
            "Tab",
            "Tab",
            "Control+c",
            "Shift+Tab",
            "Control+v",
            "Control+v",
        ]);
        assert_eq!(tab.heard(), "cut@a paste@b paste@b");
        assert_eq!(tab.eval("[a.value, b.value]"), json!(["", "tidetide"]));
        tab.eval("b.oncopy = (e) => { e.clipboardData.setData('text/plain', 'neap'); return false }");
        assert_eq!(tab.eval("document.execCommand('copy') && navigator.clipboard.readText()"), json!("neap"));
    });
}

#[test]
fn letters_choose_among_options() {
    let page =
        "<select id=a autofocus><option>Arran<option>Barra<option disabled>Burray<option>Bute</select>";
    for (keys, chosen) in
        [(&["b"][..], "Barra"), (&["b", "b"], "Bute"), (&["B", "u"], "Bute"), (&["z"], "Arran")]
    {
        with_page(page, |tab| {
            tab.press(keys);
            assert_eq!(tab.eval("a.value"), json!(chosen), "{keys:?}");
        });
    }
}
