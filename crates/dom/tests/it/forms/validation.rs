//! Constraint validation and its messages.

use unbrowser_dom::Activation;

use super::{click, id, navigation, page};

#[test]
fn messages_are_chromiums() {
    for (control, message) in [
        ("<input id=c required>", "Please fill out this field."),
        ("<input id=c type=checkbox required>", "Please check this box if you want to proceed."),
        (
            "<input id=c type=radio name=r><input type=radio name=r required>",
            "Please select one of these options.",
        ),
        (
            "<select id=c required><option value=''>Pick<option>a</select>",
            "Please select an item in the list.",
        ),
        (
            "<input id=c type=email value=ann>",
            "Please include an '@' in the email address. 'ann' is missing an '@'.",
        ),
        ("<input id=c type=url value=site.test>", "Please enter a URL."),
        ("<input id=c pattern=a|(bc)+ value=abc>", "Please match the requested format."),
        ("<input id=c type=number min=2 value=1>", "Value must be greater than or equal to 2."),
        ("<input id=c type=date max=2020-01-01 value=2021-01-01>", "Value must be 2020-01-01 or earlier."),
        (
            "<input id=c type=number min=0 step=0.1 value=0.25>",
            "Please enter a valid value. The two nearest valid values are 0.2 and 0.3.",
        ),
    ] {
        let dom = page(control);
        assert_eq!(dom.validation_message(id(&dom, "c")).as_deref(), Some(message), "{control}");
    }
}

#[test]
fn valid_or_exempt_controls_have_no_message() {
    for control in [
        "<input id=c required readonly>",
        "<input id=c type=hidden required>",
        "<input id=c pattern='[(' value=x>",
        "<input id=c pattern=(a+)+b value=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa>",
        "<input id=c minlength=5 value=abc>",
        "<input id=c type=number min=0 step=0.1 value=0.3>",
        "<input id=c type=time min=22:00 max=06:00 value=23:00>",
    ] {
        let dom = page(control);
        assert_eq!(dom.validation_message(id(&dom, "c")), None, "{control}");
    }
}

#[test]
fn an_invalid_form_is_sent_only_by_a_button_that_skips_validation() {
    let mut dom =
        page("<form><input id=c minlength=3><button id=go></button><button id=draft formnovalidate>");
    let field = id(&dom, "c");
    dom.enter_text(field, "a").unwrap();
    let message = "Please lengthen this text to 3 characters or more (you are currently using 1 character).";
    assert_eq!(click(&mut dom, "go"), Activation::Invalid(vec![(field, message.into())]));
    assert_eq!(navigation(click(&mut dom, "draft")).url.as_str(), "http://site.test/dir/page?");
}
