//! What each vendor's wall looks like, as opposed to the vendor merely being present.

/// How much a sign in the source proves, on a page with little text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// Only the wall has it.
    Alone,
    /// Ordinary pages have it too, so it takes a status that refuses the request.
    WithRefusal,
    /// Ordinary pages have it too, error pages included, so it takes a page with no text.
    WhenBlank,
}

pub struct Vendor {
    pub provider: &'static str,
    pub name: &'static str,
    pub clearance_cookie: Option<&'static str>,
    /// A header with one of these values, or with any if none is listed and the status refuses.
    pub header: Option<(&'static str, &'static [&'static str])>,
    /// Each sign is a set of strings that must all be in the source.
    pub signs: &'static [(Proof, &'static [&'static str])],
    /// Whether status 429 refuses. Otherwise that is a rate limit.
    pub uses_429: bool,
}

use Proof::{Alone, WhenBlank, WithRefusal};

const PLAIN: Vendor =
    Vendor { provider: "", name: "", clearance_cookie: None, header: None, signs: &[], uses_429: false };

pub const VENDORS: &[Vendor] = &[
    Vendor {
        provider: "cloudflare_turnstile",
        name: "Cloudflare",
        clearance_cookie: Some("cf_clearance"),
        header: Some(("cf-mitigated", &["challenge"])),
        signs: &[
            (Alone, &["_cf_chl_opt"]),
            (WithRefusal, &["cf-browser-verification"]),
            (WithRefusal, &["cf-error-details", "you have been blocked"]),
            (WithRefusal, &["cf-error-code"]),
        ],
        ..PLAIN
    },
    Vendor {
        provider: "aws_waf",
        name: "AWS WAF",
        clearance_cookie: Some("aws-waf-token"),
        header: Some(("x-amzn-waf-action", &["challenge", "captcha"])),
        signs: &[(Alone, &["gokuProps"]), (WithRefusal, &["AwsWafIntegration", "challenge-container"])],
        ..PLAIN
    },
    Vendor {
        provider: "vercel",
        name: "Vercel",
        header: Some(("x-vercel-mitigated", &["challenge", "deny"])),
        signs: &[(WithRefusal, &["Vercel Security Checkpoint"])],
        uses_429: true,
        ..PLAIN
    },
    Vendor {
        provider: "anubis",
        name: "Anubis",
        signs: &[(Alone, &["anubis_challenge"]), (Alone, &["/.within.website/x/cmd/anubis/"])],
        ..PLAIN
    },
    Vendor {
        provider: "perimeterx_block",
        name: "HUMAN (PerimeterX)",
        clearance_cookie: Some("_px3"),
        signs: &[
            (WithRefusal, &["px-captcha"]),
            (WithRefusal, &["captcha.px-cdn.net"]),
            (WithRefusal, &["\"blockScript\""]),
            (WhenBlank, &["px-captcha"]),
        ],
        ..PLAIN
    },
    Vendor {
        provider: "datadome",
        name: "DataDome",
        clearance_cookie: Some("datadome"),
        header: Some(("x-dd-b", &[])),
        signs: &[(WithRefusal, &["captcha-delivery.com"])],
        ..PLAIN
    },
    Vendor {
        provider: "akamai_bmp",
        name: "Akamai",
        clearance_cookie: Some("_abck"),
        signs: &[
            (WithRefusal, &["sec-cp-challenge"]),
            (Alone, &["sec-if-cpt-container"]),
            (WithRefusal, &["Access Denied", "Reference #"]),
            (WithRefusal, &["Access Denied", "Reference&#32;&#35;"]),
        ],
        ..PLAIN
    },
    Vendor {
        provider: "imperva",
        name: "Imperva",
        clearance_cookie: Some("incap_ses_*"),
        signs: &[(Alone, &["Incapsula incident ID"]), (WhenBlank, &["_Incapsula_Resource"])],
        ..PLAIN
    },
    Vendor {
        provider: "kasada",
        name: "Kasada",
        header: Some(("x-kpsdk-ct", &[])),
        signs: &[(WhenBlank, &["KPSDK"])],
        uses_429: true,
        ..PLAIN
    },
    Vendor {
        provider: "reddit_network_block",
        name: "Reddit",
        signs: &[(WithRefusal, &["blocked by network security"]), (WithRefusal, &["whoa there, pardner"])],
        ..PLAIN
    },
    Vendor {
        provider: "reddit_js_challenge",
        name: "Reddit",
        signs: &[(Alone, &["Reddit", "Please wait for verification"])],
        ..PLAIN
    },
    Vendor {
        provider: "yahoo_sad_panda",
        name: "Yahoo",
        signs: &[(Alone, &["sad-panda", "yimg.com"])],
        ..PLAIN
    },
];

/// CAPTCHA widgets by provider, each with the class, id or address that embeds it. A widget guards one
/// form; only on a page with nothing else is it a wall.
pub const WIDGETS: &[(&str, &[&str])] = &[
    ("hcaptcha", &["h-captcha", "hcaptcha.com/captcha"]),
    ("recaptcha", &["g-recaptcha", "recaptcha/api2/anchor", "recaptcha/api/fallback"]),
    ("cloudflare_turnstile", &["cf-turnstile"]),
    ("arkose_labs", &["arkoselabs.com", "funcaptcha", "arkose"]),
];
