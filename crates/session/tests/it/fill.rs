//! `fill`.

use serde_json::{Value, json};

use crate::driver::{Driver, assert_mentions, echo_site};

const ORDER: &str = r#"<form action=/order>
    <label for=n>Full name: *</label><input id=n name=name>
    <label>Size <select name=size><option value=s>Small<option value=l>Large</select></label>
    <fieldset><legend>Delivery</legend>
        <label><input type=radio name=by value=post checked> Post</label>
        <label><input type=radio name=by value=van> Courier</label></fieldset>
    <label><input type=checkbox name=extra value=a checked> Wrap</label>
    <label><input type=checkbox name=extra value=b> Card</label>
    <label><input type=checkbox name=terms> I agree to the terms</label>
    <textarea name=note placeholder="Anything else?"></textarea>
    <button name=do value=buy>Buy</button></form>"#;

#[test]
fn every_kind_of_field_by_label_name_or_legend() {
    for mut page in [Driver::on(ORDER), Driver::running(ORDER)] {
        let fields = json!({
            "full name": "Ann Lee", "Size": "Large", "Delivery": "Courier", "extra": ["Card"], "agree": true, "Anything else?": 7,
        });
        page.call("fill", json!({ "fields": fields, "submit": true }));
        assert_eq!(
            page.site.last("/order").query(),
            "name=Ann+Lee&size=l&by=van&extra=b&terms=on&note=7&do=buy"
        );
    }
}

#[test]
fn a_bad_field_or_value_changes_nothing_and_lists_the_choices() {
    let mut page = Driver::on(ORDER);
    for (key, value, choice) in
        [("Colour", "red", "Full name"), ("Size", "Huge", "Large"), ("by", "air", "Courier")]
    {
        let result = page.call("fill", json!({ "fields": { "name": "Ann", key: value }, "submit": true }));
        assert_eq!((&result["ok"], &result["changes"]["changed"]), (&json!(false), &json!(false)));
        assert_mentions(&result["error"], choice);
    }
}

#[test]
fn a_shared_label_is_ambiguous_unless_the_other_fields_pick_its_form() {
    let mut page = Driver::on(
        "<form action=/news><label>Email <input name=a></label></form>
        <form action=/in><label>Email <input name=b></label><input type=password name=pw><button>In</button></form>",
    );
    assert_mentions(&page.call("fill", json!({ "fields": { "Email": "x" } }))["error"], "ambiguous");
    page.call("fill", json!({ "fields": { "Email": "x", "pw": "y" }, "submit": true }));
    assert_eq!(page.site.last("/in").query(), "b=x&pw=y");
}

#[test]
fn a_file_is_uploaded_with_its_name_and_type() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tides.csv");
    std::fs::write(&path, "high,6").unwrap();
    let mut page = Driver::on(
        "<form method=post enctype=multipart/form-data action=/up><input type=file name=f></form>",
    );
    page.call("fill", json!({ "fields": { "f": path }, "submit": true }));
    assert_mentions(
        page.site.last("/up").body_text(),
        "filename=\"tides.csv\"\r\nContent-Type: text/csv\r\n\r\nhigh,6\r\n",
    );
}

fn fill(page: &mut Driver, fields: Value) -> Value {
    page.call("fill", json!({ "fields": fields }))
}

#[track_caller]
fn assert_refused(result: &Value, words: &str) {
    assert_eq!(result["ok"], false, "{result}");
    assert_mentions(&result["error"], words);
}

#[test]
fn a_value_that_did_not_hold_is_a_failure_and_nothing_is_sent() {
    let mut page = Driver::running(
        "<form method=post><input name=berth oninput='setTimeout(() => this.value = 1, 50)'>
        <input name=code oninput='this.value = this.value.toUpperCase()'><input name=short maxlength=3>
        <input type=checkbox name=locked onclick='return false'><button>Go</button></form>",
    );
    assert_refused(
        &page.call("fill", json!({ "fields": { "berth": 7 }, "submit": true })),
        r#"now holds \"1\""#,
    );
    assert_refused(&fill(&mut page, json!({ "locked": true })), "did not keep");
    assert_refused(&fill(&mut page, json!({ "short": "long" })), "at most 3");
    assert_eq!(page.posts(), 0);
    assert_mentions(&fill(&mut page, json!({ "code": "ab1" }))["warnings"], "AB1");
}

#[test]
fn a_hidden_field_is_refused_by_name_and_set_by_ref_with_a_warning() {
    let mut page = Driver::running(
        "<textarea name=sql hidden></textarea><div><div contenteditable aria-label=Editor></div></div>
        <label><input type=checkbox name=styled hidden> Styled</label><script>0</script>",
    );
    assert_refused(&fill(&mut page, json!({ "sql": "x" })), "Editor");
    let hidden = page.find("textarea");
    assert_mentions(&page.call("type", json!({ "ref": hidden, "text": "xy" }))["warnings"], "Editor");
    assert_eq!(fill(&mut page, json!({ "Styled": true, "Editor": "a\nb" }))["ok"], true);
}

#[test]
fn a_field_may_wait_for_the_one_before_it() {
    let mut page = Driver::running(
        "<select name=land onchange='port.disabled = false; port.add(new Option(`Oban`))'><option><option>Scotland</select>
        <select id=port disabled><option></select>",
    );
    assert_eq!(fill(&mut page, json!({ "land": "Scotland", "port": "Oban" }))["ok"], true);
    assert_eq!(page.call("eval", json!({ "code": "port.value" })), "Oban");
}

#[test]
fn aria_radios_and_a_combobox_are_set_by_clicks() {
    let mut page = Driver::running(
        "<div role=radiogroup aria-label=Units><b role=radio aria-checked=true>Beaufort</b><b role=radio id=knots>Knots</b></div>
        <div role=combobox aria-label=Port aria-controls=list id=box>Mull</div>
        <ul role=listbox id=list hidden><li role=option>Oban Bay<li role=option>Oban</ul><script>
        knots.onclick = () => knots.ariaChecked = true;
        box.onclick = () => list.hidden = false;
        list.onclick = (event) => { box.textContent = event.target.textContent; list.hidden = true }</script>",
    );
    assert_eq!(fill(&mut page, json!({ "Units": "Knots", "Port": "oban" }))["ok"], true);
    assert_eq!(page.call("eval", json!({ "code": "knots.ariaChecked + box.textContent" })), "trueOban");
    assert_refused(&fill(&mut page, json!({ "Port": "Skye" })), "Oban Bay");
}

#[test]
fn a_code_is_spread_over_its_boxes() {
    let html = "<form action=/in><input name=a maxlength=1><input name=b maxlength=1><input name=c maxlength=1></form>";
    for mut page in [Driver::on(html), Driver::running(html)] {
        assert_refused(&fill(&mut page, json!({ "a": "4827" })), "3 boxes for 4");
        page.call("fill", json!({ "fields": { "a": "48-2" }, "submit": true }));
        assert_eq!(page.site.last("/in").query(), "a=4&b=8&c=2");
    }
}

#[test]
fn submit_names_its_button_or_says_that_nothing_was_sent() {
    let send = json!({ "fields": { "q": "tide" }, "submit": true });
    let sent =
        Driver::on("<form action=/in><input name=q><button>Find</button></form>").call("fill", send.clone());
    assert_mentions(&sent["submit"], "Find");
    assert!(!sent["submit"].to_string().contains("no form"));
    assert_mentions(
        &Driver::running("<input name=q><script>0</script>").call("fill", send)["submit"],
        "no form or request",
    );
}

#[test]
fn a_secret_is_typed_only_on_its_host_and_never_shown() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let secrets = json!({
        "here": { "value": "kelp & 41", "hosts": ["127.0.0.1"] }, "there": { "value": "dulse7", "hosts": ["a.test"] },
    });
    std::fs::write(&file, secrets.to_string()).unwrap();
    let site = echo_site("<form action=/in><input name=key></form>");
    let mut page = Driver::with(site, |config| config.secrets = Some(file.path().into()));
    page.open("/");
    assert_refused(&fill(&mut page, json!({ "key": "{{secret:there}}" })), "not for 127.0.0.1");
    assert_refused(&fill(&mut page, json!({ "key": "{{secret:other}}" })), "here");
    let sent = page.call("fill", json!({ "fields": { "key": "{{secret:here}}" }, "submit": true }));
    assert_eq!(page.site.last("/in").query(), "key=kelp+%26+41");
    for shown in [sent, page.call("body", json!({})), page.call("read", json!({}))] {
        assert!(!shown.to_string().contains("kelp"), "{shown}");
    }
}

#[test]
fn a_mask_that_hears_only_keypress_gets_each_key() {
    let mut page = Driver::running(
        "<input id=tel aria-label=Phone><script>tel.onkeypress = event => {
        tel.value += event.key + (tel.value.length == 2 ? '-' : ''); return false }</script>",
    );
    assert_eq!(fill(&mut page, json!({ "Phone": "5551234" }))["ok"], true);
    assert_eq!(page.call("eval", json!({ "code": "tel.value" })), "555-1234");
}

#[test]
fn boxes_that_nothing_marks_take_a_character_each() {
    let mut page = Driver::running(
        "<input aria-label=Code><input><input><script>const boxes = [...document.querySelectorAll('input')];
        boxes.forEach((box, n) => box.oninput = () => { box.value = box.value.slice(-1); boxes[n + 1]?.focus() })</script>",
    );
    assert_eq!(fill(&mut page, json!({ "Code": "482" }))["ok"], true);
    assert_eq!(page.call("eval", json!({ "code": "boxes.map(box => box.value).join()" })), "4,8,2");
}

#[test]
fn a_value_lost_with_the_focus_is_not_sent() {
    let mut page = Driver::running(
        "<form method=post><input name=berth onblur='this.value = 1'><button>Go</button></form>",
    );
    let result = page.call("fill", json!({ "fields": { "berth": 7 }, "submit": true }));
    assert_mentions(&result["error"], "now holds");
    assert_eq!(page.posts(), 0);
}

#[test]
fn a_slider_is_moved_by_its_keys() {
    let mut page = Driver::running(
        "<div role=slider id=gain tabindex=0 aria-label=Gain aria-valuenow=0 aria-valuemin=0 aria-valuemax=1000></div>
        <script>gain.onkeydown = ({key}) => gain.ariaValueNow = +gain.ariaValueNow
        + ({ArrowUp: 2, ArrowDown: -2, PageUp: 100, PageDown: -100}[key] ?? 0)</script>",
    );
    assert_eq!(fill(&mut page, json!({ "Gain": 764 }))["ok"], true);
    assert_eq!(page.call("eval", json!({ "code": "gain.ariaValueNow" })), "764");
    assert_mentions(&fill(&mut page, json!({ "Gain": 761 }))["error"], "now holds");
    assert_mentions(&fill(&mut page, json!({ "Gain": 1001 }))["error"], "from 0 to 1000");
}

#[test]
fn a_field_moved_away_for_an_editor_is_refused() {
    let mut page = Driver::running(
        "<textarea name=query style='position:absolute;left:-9999px'></textarea><div contenteditable title=Code></div>",
    );
    assert_mentions(&fill(&mut page, json!({ "query": "x" }))["error"], "Code");
}

#[test]
fn a_field_behind_a_backdrop_is_refused() {
    let mut page = Driver::running(
        "<input name=boat><div style='position:fixed;inset:0'></div>
        <div role=dialog aria-label=Cookies style='position:fixed;top:40%'><input name=why></div>",
    );
    assert_mentions(&fill(&mut page, json!({ "boat": "Tern" }))["error"], "Cookies");
    assert_eq!(fill(&mut page, json!({ "why": "No" }))["ok"], true);
}

#[test]
fn a_restyled_range_ends_with_a_key_and_a_mirrored_box_is_read_by_its_face() {
    let mut page = Driver::running(
        "<input type=range name=age value=30 style=opacity:0 onkeyup='told = this.value'>
        <div role=checkbox aria-checked=false aria-label=Return onclick='this.ariaChecked = true; return false'>
        <span aria-hidden=true><input type=checkbox hidden></span>Return</div>",
    );
    assert_eq!(fill(&mut page, json!({ "age": 74, "Return": true }))["ok"], true);
    assert_eq!(page.call("eval", json!({ "code": "told" })), "74");
}
