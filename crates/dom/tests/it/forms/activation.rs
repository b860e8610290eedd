//! What clicks and Enter do.

use unbrowser_dom::{Activation, Method};

use super::{click, id, navigation, page, sent};

#[test]
fn a_link_follows_base_and_its_own_attributes() {
    let mut dom = page(
        "<base href=/b/ target=side><a href='x y' rel='nofollow NoReferrer' download><b id=in>x</b></a>",
    );
    let link = navigation(click(&mut dom, "in"));
    assert_eq!(link.url.as_str(), "http://site.test/b/x%20y");
    assert_eq!(
        (link.target.as_str(), link.keeps_opener, link.download.as_deref()),
        ("side", false, Some(""))
    );
}

#[test]
fn a_submitter_overrides_its_form() {
    let mut dom = page(
        "<form action=/a#top><input type=password name=p value=x><input id=image type=image name=i>
         <button id=post name=b value=1 formaction=/b formmethod=POST formenctype=text/plain></button></form>",
    );
    let get = navigation(click(&mut dom, "image"));
    assert_eq!(get.url.as_str(), "http://site.test/a?p=x&i.x=0&i.y=0#top");
    let post = navigation(click(&mut dom, "post"));
    assert_eq!((post.url.path(), post.method), ("/b", Method::Post));
    assert_eq!(post.body.unwrap().bytes, b"p=x\r\nb=1\r\n");
}

#[test]
fn enter_needs_a_default_button_or_a_lone_field() {
    let enter = |controls: &str| {
        let dom = page(&format!("<form><input id=q name=q>{controls}</form>"));
        let submission = dom.implicit_submission(id(&dom, "q"))?;
        Some(submission.submitter.map_or(String::new(), |button| dom.tag(button).to_owned()))
    };
    assert_eq!(enter("").as_deref(), Some(""));
    assert_eq!(enter("<input><input type=submit>").as_deref(), Some("input"));
    assert_eq!(enter("<input>"), None);
    assert_eq!(enter("<button disabled></button>").as_deref(), Some("button"));
}

#[test]
fn a_label_passes_on_clicks_except_those_on_its_links() {
    let mut dom =
        page("<form id=f><label><input type=checkbox name=c><b id=text>I agree</b><a id=terms href=/t>x</a>");
    assert_eq!(navigation(click(&mut dom, "terms")).url.path(), "/t");
    assert_eq!(sent(&dom), "");
    assert_eq!(click(&mut dom, "text"), Activation::Toggled);
    assert_eq!(sent(&dom), "c=on");
}

#[test]
fn details_of_one_name_open_one_at_a_time() {
    let mut dom =
        page("<details id=a name=n open></details><details id=b name=n open><summary id=s></details>");
    let open = |dom: &_| ["a", "b"].map(|name| unbrowser_dom::Dom::has_attr(dom, id(dom, name), "open"));
    assert_eq!(open(&dom), [true, false]);
    click(&mut dom, "s");
    assert_eq!(open(&dom), [false, true]);
}

#[test]
fn buttons_command_dialogs_and_popovers() {
    let mut dom = page(
        "<button id=menu popovertarget=p></button><div id=p popover><i id=inside></i></div>
         <button id=show commandfor=d command=show-modal></button>
         <dialog id=d><form method=dialog><button id=ok value=yes></button></form></dialog>",
    );
    let (popover, dialog) = (id(&dom, "p"), id(&dom, "d"));
    click(&mut dom, "menu");
    click(&mut dom, "inside");
    assert!(dom.is_popover_open(popover));
    click(&mut dom, "show");
    assert!(dom.is_modal(dialog) && !dom.is_popover_open(popover));
    assert_eq!(click(&mut dom, "ok"), Activation::Toggled);
    assert_eq!((dom.has_attr(dialog, "open"), dom.return_value(dialog)), (false, "yes"));
}

#[test]
fn a_click_inside_a_closing_button_keeps_its_value() {
    let mut dom = page(
        "<dialog id=d open><button commandfor=d command=close value=yes><b id=word></b></button></dialog>",
    );
    click(&mut dom, "word");
    assert_eq!(dom.return_value(id(&dom, "d")), "yes");
}
