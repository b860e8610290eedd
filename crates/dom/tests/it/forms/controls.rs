//! Values, checkedness, selectedness and owners.

use unbrowser_dom::{InputError, InputType};

use super::{click, id, page, sent};

#[test]
fn entry_lists_follow_the_standard() {
    for (controls, expected) in [
        ("<select name=s><option disabled>a<option> b  c </select>", "s=b c"),
        ("<select name=s><option selected>a<option selected>b</select>", "s=b"),
        ("<select name=s size=2><option>a</select>", ""),
        ("<select name=s multiple><option selected>a<optgroup disabled><option selected>b</select>", "s=a"),
        ("<input type=radio name=r value=a checked><input type=RADIO name=r value=b checked>", "r=b"),
        ("<input type=checkbox name=c checked><input type=checkbox name=d>", "c=on"),
        (
            "<fieldset disabled><legend><input name=a></legend><legend><input name=b></legend></fieldset>",
            "a=",
        ),
        ("<output name=o>1</output><button name=b></button>", ""),
        ("<input type=hidden name=_charset_><input type=file name=u>", "_charset_=UTF-8&u="),
        ("<input name=a dirname=d dir=auto value=שלום>", "a=שלום&d=rtl"),
        ("<input type=range name=r min=0 max=5><input type=color name=c value=#ABCDEF>", "r=3&c=#abcdef"),
        ("<input type=number name=n value=1x><input type=date name=d value=2023-02-29>", "n=&d="),
        ("<input type=datetime-local name=t value='2024-02-29 10:00:00'>", "t=2024-02-29T10:00"),
        ("<input type=email multiple name=e value=' a@b , c@d'>", "e=a@b,c@d"),
        (
            "<input type=color name=c value=red><input type=email name=e value=a@bücher.test>",
            "c=#ff0000&e=a@xn--bcher-kva.test",
        ),
        ("<textarea name=t cols=5 wrap=hard>aaaa bbbb</textarea>", "t=aaaa \nbbbb"),
        ("<input name=a form=none><input name=b form=f>", "b="),
    ] {
        assert_eq!(
            sent(&page(&format!("<meta charset=utf-8><form id=f>{controls}</form>"))),
            expected,
            "{controls}"
        );
    }
}

#[test]
fn the_parser_gives_a_form_the_controls_of_its_table() {
    let mut dom =
        page("<table><form id=f><tr><td><input id=a name=a></td></tr></form></table><input name=b>");
    assert_eq!(sent(&dom), "a=");
    let (input, body) = (id(&dom, "a"), dom.body(dom.document()).unwrap());
    dom.append(body, input);
    assert_eq!(sent(&dom), "");
}

#[test]
fn radio_buttons_group_by_form_even_one_that_comes_later() {
    let mut dom = page(
        "<input type=radio name=r value=early form=f checked><input id=free type=radio name=r checked>
         <form id=f><input type=radio name=r value=a checked><input id=b type=radio name=r value=b></form>",
    );
    assert_eq!(sent(&dom), "r=a");
    click(&mut dom, "b");
    assert_eq!(sent(&dom), "r=b");
    assert!(dom.checked(id(&dom, "free")));
}

#[test]
fn attributes_rule_until_a_control_is_dirty_and_again_after_a_reset() {
    let mut dom = page(
        "<form id=f><input id=t name=t value=1><input id=c name=c type=checkbox>
         <select id=s name=s><option>a<option selected>b</select><input id=reset type=reset></form>",
    );
    let [text, checkbox, select] = ["t", "c", "s"].map(|name| id(&dom, name));
    dom.enter_text(text, "typed").unwrap();
    dom.enter_text(select, "A").unwrap();
    dom.set_checked(checkbox, false);
    dom.set_attr(text, "value", "2");
    dom.set_attr(checkbox, "checked", "");
    assert_eq!(sent(&dom), "t=typed&s=a");
    click(&mut dom, "reset");
    assert_eq!(sent(&dom), "t=2&c=on&s=b");
}

#[test]
fn a_select_falls_back_when_its_option_goes() {
    let mut dom = page("<form id=f><select name=s><option>a<option id=b selected>b</select></form>");
    dom.remove(id(&dom, "b"));
    assert_eq!(sent(&dom), "s=a");
}

#[test]
fn what_a_user_could_not_enter_is_refused() {
    let mut dom = page(
        "<input id=off disabled><input id=fixed readonly><input id=date type=date><p id=p></p>
         <select id=s><option>a<option disabled>b</select><input id=short maxlength=3>",
    );
    let mut enter = |name, text| dom.enter_text(id(&dom, name), text);
    assert_eq!(enter("off", "x"), Err(InputError::Disabled));
    assert_eq!(enter("fixed", "x"), Err(InputError::ReadOnly));
    assert_eq!(enter("s", "b"), Err(InputError::DisabledOption("b".into())));
    assert!(enter("s", "z").unwrap_err().to_string().ends_with(r#""a", "b""#));
    assert!(enter("date", "31/12/2030").unwrap_err().to_string().contains("2030-12-31"));
    assert!(enter("p", "x").unwrap_err().to_string().starts_with("<p> takes no text"));
    enter("short", "abcdef").unwrap();
    assert_eq!(dom.value(id(&dom, "short")), "abc");
}

#[test]
fn dates_convert_to_numbers_and_back() {
    for (kind, text, number) in [
        (InputType::Date, "2024-02-29", 1_709_164_800_000.0),
        (InputType::Date, "0001-01-01", -62_135_596_800_000.0),
        (InputType::Week, "2020-W53", 1_609_113_600_000.0),
        (InputType::Month, "1969-12", -1.0),
        (InputType::Time, "23:59:01.500", 86_341_500.0),
    ] {
        assert_eq!(kind.to_number(text), Some(number), "{text}");
        assert_eq!(kind.to_text(number), text);
    }
    assert_eq!(InputType::Week.to_number("2021-W53"), None);
}

#[test]
fn thousands_of_controls_keep_their_relations() {
    let row =
        |n| format!("<label for=c{n}>x</label><input id=c{n} type=radio name=r value={n} required checked>");
    let dom = page(&format!("<form id=f>{}</form>", (0..10_000).map(row).collect::<String>()));
    for control in dom.form_controls(id(&dom, "f")) {
        assert_eq!(dom.labels(control).len(), 1);
        assert_eq!(dom.validation_message(control), None);
    }
    assert_eq!(sent(&dom), "r=9999");
}
