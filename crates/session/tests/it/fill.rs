//! `fill`.

use serde_json::json;

use crate::driver::{Driver, assert_mentions};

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
