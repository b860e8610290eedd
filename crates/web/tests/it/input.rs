//! A user's actions, and the events that they send.

use browsing::Action;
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
        tab.act(Action::Click(tab.by_id("b")));
        assert_eq!(
            tab.heard(),
            "pointerover@b mouseover@b mousemove@b pointerdown@b mousedown@b blur@a focus@b focusin@b \
             pointerup@b mouseup@b click@b"
        );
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
            tab.act(Action::Click(tab.by_id(id)));
        }
        assert_eq!(tab.act(Action::Click(tab.by_id("off"))), Activation::Disabled);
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
        tab.act(Action::Click(tab.by_id("b")));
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
