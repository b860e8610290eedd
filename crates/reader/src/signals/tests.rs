//! Walls and shells are reported when they are there, and only then. The walls are mocks.

use super::RouteReason::*;
use super::*;
use crate::blockmap::blockmap;
use crate::shared::testing::with_page;

fn article(markup: &str) -> String {
    format!("<main><h1>Story</h1>{markup}<p>{}</main>", "Ordinary words fill the story. ".repeat(120))
}

fn provider(status: u16, headers: &[(&str, &str)], source: &str) -> Option<&'static str> {
    let header =
        |name: &str| headers.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned());
    with_page(source, |page| challenge(page, Served { status, header: &header, source }))
        .map(|wall| wall.provider)
}

#[test]
fn a_header_proves_a_wall_whatever_the_body() {
    assert_eq!(provider(429, &[("cf-mitigated", "challenge")], &article("")), Some("cloudflare_turnstile"));
    assert_eq!(provider(405, &[("x-amzn-waf-action", "captcha")], ""), Some("aws_waf"));
    assert_eq!(provider(403, &[("x-vercel-mitigated", "deny")], ""), Some("vercel"));
    assert_eq!(provider(200, &[("x-dd-b", "1"), ("x-datadome", "protected")], "<p>Hi"), None);
}

#[test]
fn walls_are_named() {
    for (status, source, wanted) in [
        (403, "<script>window._cf_chl_opt={}</script>", "cloudflare_turnstile"),
        (403, "<div id=px-captcha></div>", "perimeterx_block"),
        (403, "<script src=//ct.captcha-delivery.com/c.js></script>", "datadome"),
        (403, "<h1>Access Denied</h1>Reference&#32;&#35;18&#46;1", "akamai_bmp"),
        (200, "<iframe src=/_Incapsula_Resource>Incapsula incident ID: 1</iframe>", "imperva"),
        (429, "<script>window.KPSDK={}</script>", "kasada"),
        (200, "<h1>Oh nein!</h1><img src=/.within.website/x/cmd/anubis/reject.webp>", "anubis"),
        (200, "<h1>One more step</h1><form><div class=h-captcha></div></form>", "hcaptcha"),
        (200, "<h1>Verifying you are human</h1>", "generic_human_verification"),
        (200, "<h1>Security</h1><p>Please verify you are human.", "generic_human_verification"),
        (403, "<p>Press &amp; Hold to go on", "press_hold"),
        (503, "<title>Just a moment...</title>", "interstitial"),
        (202, "<script src=/check.js></script>", "unknown_block"),
    ] {
        assert_eq!(provider(status, &[], source), Some(wanted), "{source}");
    }
}

#[test]
fn a_vendors_presence_and_a_sites_own_errors_are_no_wall() {
    for (status, source) in [
        (200, article("<h2>Are you a robot?</h2><div class=g-recaptcha></div>_cf_chl_opt").as_str()),
        (200, "<h1>Contact</h1><form><input name=email><div class=g-recaptcha></div></form>"),
        (200, "<div id=root></div><script src=/_Incapsula_Resource></script><script>KPSDK</script>"),
        (200, "<p>Are you a robot? asked the child. It took just a moment."),
        (403, "<h1>Access denied</h1><script src=/cdn-cgi/challenge-platform/main.js></script>"),
        (200, "<p>Pump 3 is running.<script src=/_Incapsula_Resource></script>"),
        (200, "<h1>Report</h1><form><button class=g-recaptcha>Download</button></form>"),
        (503, "<h1>Maintenance</h1><p>We will be back in just a moment."),
        (404, "<p>No such captcha."),
        (429, "<div id=px-captcha>Slow down</div>"),
    ] {
        assert_eq!(provider(status, &[], source), None, "{source}");
    }
    assert_eq!(provider(200, &[("content-type", "application/json")], r#"{"gokuProps": 1}"#), None);
}

fn reason(markup: &str, scripts: Scripts) -> Option<RouteReason> {
    with_page(&format!("{markup}<script src=/app.js></script>"), |page| {
        Some(shell(page, &blockmap(page).density, Load { status: 200, scripts }).browser_route?.reason)
    })
}

/// The verdicts before and after scripts.
fn reasons(markup: &str) -> [Option<RouteReason>; 2] {
    [Scripts::NotRun, Scripts::Ran].map(|scripts| reason(markup, scripts))
}

#[test]
fn a_frame_is_incomplete_only_if_an_absent_api_stopped_its_scripts() {
    let frame = "<div id=app><h1>Harbour calls</h1><button>Menu</button><div></div></div>";
    assert_eq!(reason(frame, Scripts::Stopped), Some(RenderedResultRequired));
    assert_eq!(reason(frame, Scripts::Ran), None);
    assert_eq!(reason("<h1>Thanks</h1><p>Order received.", Scripts::Stopped), None);
    assert_eq!(reason(&article("<div></div>"), Scripts::Stopped), None);
}

#[test]
fn an_empty_root_beside_a_drawn_app_is_no_shell() {
    let bar = "<div data-v-app><div role=progressbar></div></div>";
    assert_eq!(reasons(&format!("<div id=app><h1>Routers</h1><p>None yet</div>{bar}")), [None; 2]);
    assert_eq!(reasons(&format!("<div id=app><nav>Routers</nav></div>{bar}")), [Some(ThinShell); 2]);
}

#[test]
fn an_unfinished_page_is_a_shell_before_and_after_scripts() {
    for (markup, reason) in [
        ("<div id=root></div>", ThinShell),
        ("<nav><a href=/>Home</a></nav><app-root>Loading…</app-root><p>© Us", ThinShell),
        ("<p>Please enable JavaScript to go on.", EnableJsInterstitial),
        ("<h1>Loading...</h1><p>Your account", PrimaryHeadingUnresolved),
        ("<h1>Orders</h1><p>Loading your orders...", RenderedResultRequired),
        ("<h1>Game</h1><canvas></canvas>", CanvasOrMapUi),
    ] {
        assert_eq!(reasons(markup), [Some(reason); 2], "{markup}");
    }
}

#[test]
fn empty_places_are_suspect_only_until_scripts_have_run() {
    let grid = format!("<h1>Quotes</h1><table>{}</table>", "<tr><td><td><td>".repeat(10));
    for markup in [&grid, "<h1>todos</h1><input><ul class=todo-list></ul>", "<p>{{ a }} of {{ b }}"] {
        assert_eq!(reasons(markup), [Some(RenderedResultRequired), None], "{markup}");
    }
}

#[test]
fn a_router_outlet_is_empty_only_if_no_view_follows_it() {
    let page =
        |view| format!("<app-root><h1>todos</h1><input><router-outlet></router-outlet>{view}</app-root>");
    assert!(reasons(&page(""))[1].is_some());
    assert_eq!(reasons(&page("<app-todo-list></app-todo-list>"))[1], None);
}

#[test]
fn an_empty_component_is_the_page_only_if_it_is_given_a_page_of_data() {
    let page =
        |bytes| format!("<p>{}</p><div data-react-props={}></div>", "Menu. ".repeat(90), "x".repeat(bytes));
    assert_eq!(reasons(&page(9000)), [Some(RenderedResultRequired), None]);
    assert_eq!(reasons(&page(90)), [None; 2]);
}

#[test]
fn short_pages_and_articles_are_whole() {
    for markup in [
        "<h1>Thanks</h1><p>Order received.<div id=modal-root></div>",
        "<form><input name=u><input type=password><button>Log in</button></form>",
        "<header><h1>Thanks</h1><p>Order received.</header>",
        "<h1>Loading dock hours</h1><p>Nine to five.",
        &article("<noscript>Please enable JavaScript.</noscript><canvas></canvas><div id=app></div>"),
    ] {
        assert_eq!(reasons(markup), [None; 2], "{markup}");
    }
}

#[test]
fn an_error_page_is_no_shell() {
    let verdict = with_page("<div id=root></div><script>go()</script>", |page| {
        shell(page, &blockmap(page).density, Load { status: 404, scripts: Scripts::NotRun })
    });
    assert!(
        verdict.browser_route.is_none()
            && verdict.flags.shell_signals_suppressed
            && !verdict.flags.thin_shell
    );
}
