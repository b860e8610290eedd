//! The `Emulation` domain: what a page is told of its window, its user and its client.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use js::Value as Js;
use serde::Deserialize;
use serde_json::{Value, json};
use style::Media;
use web::bindings::Realm;
use web::events::Event;

use super::Page;
use super::frames::Document;
use crate::call::{Call, Result, done, invalid, unknown, unsupported};
use crate::target::Target;

/// As in Chrome.
const MAX_VIEWPORT: u32 = 10_000_000;
/// The media features that have only one value here.
const FIXED_FEATURES: [(&str, &str); 2] = [("forced-colors", "none"), ("prefers-contrast", "no-preference")];

#[derive(Default)]
pub struct Overrides {
    pub identity: Option<Identity>,
    pub ignores_input: bool,
    /// Zero leaves a side as it is.
    viewport: Option<[u32; 2]>,
    pixel_ratio: Option<f64>,
    media: Option<Media>,
    locale: Option<String>,
    time_zone: Option<TimeZone>,
    touch_points: Option<u8>,
    /// The members of a `GeolocationCoordinates`.
    position: Option<Value>,
    disables_scripts: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub user_agent: Option<String>,
    pub accept_language: Option<String>,
    platform: Option<String>,
}

#[derive(Deserialize)]
struct Feature<'a> {
    name: &'a str,
    value: &'a str,
}

pub fn handle(page: &Page, call: &Call) -> Result {
    let text = |name| call.get::<Option<String>>(name).map(|text| text.filter(|text| !text.is_empty()));
    let overrides = || call.session.state();
    match call.name() {
        "setUserAgentOverride" => {
            call.get::<&str>("userAgent")?
                .parse::<net::HeaderValue>()
                .map_err(|_| invalid("Invalid characters found in userAgent"))?;
            let identity = Identity {
                user_agent: text("userAgent")?,
                accept_language: text("acceptLanguage")?,
                platform: text("platform")?,
            };
            overrides().overrides.identity = Some(identity);
        }
        "setDeviceMetricsOverride" => {
            let (size, ratio) =
                ([call.get::<u32>("width")?, call.get("height")?], call.get::<f64>("deviceScaleFactor")?);
            if size.iter().any(|&side| side > MAX_VIEWPORT) {
                return Err(invalid(format!(
                    "Width and height values must be positive, not greater than {MAX_VIEWPORT}"
                )));
            }
            let overrides = &mut overrides().overrides;
            (overrides.viewport, overrides.pixel_ratio) =
                (Some(size), Some(ratio).filter(|&ratio| ratio > 0.0));
        }
        "clearDeviceMetricsOverride" => {
            let overrides = &mut overrides().overrides;
            (overrides.viewport, overrides.pixel_ratio) = (None, None);
        }
        "setEmulatedMedia" => {
            let mut media =
                Media { print: text("media")?.is_some_and(|media| media == "print"), ..Media::default() };
            for Feature { name, value } in call.or_default::<Vec<_>>("features")? {
                match name {
                    "prefers-color-scheme" => media.dark = value == "dark",
                    "prefers-reduced-motion" => media.reduced_motion = value == "reduce",
                    _ if value.is_empty() || FIXED_FEATURES.contains(&(name, value)) => {}
                    _ => return unsupported(call, &format!("{name}: {value}")),
                }
            }
            overrides().overrides.media = Some(media);
        }
        "setLocaleOverride" => {
            overrides().overrides.locale = text("locale")?.map(|locale| locale.replace('_', "-"))
        }
        "setTimezoneOverride" => {
            let zone = text("timezoneId")?.map(|name| TimeZone::get(&name)).transpose();
            overrides().overrides.time_zone = zone.map_err(|_| invalid("Invalid timezone id"))?;
            page.documents().iter().for_each(|document| page.apply_time_zone(&document.window));
        }
        "setTouchEmulationEnabled" => {
            let points = call.get::<Option<u8>>("maxTouchPoints")?.unwrap_or(1);
            overrides().overrides.touch_points = call.get::<bool>("enabled")?.then_some(points);
        }
        "setGeolocationOverride" => overrides().overrides.position = position(call)?,
        "clearGeolocationOverride" => overrides().overrides.position = None,
        "setScriptExecutionDisabled" => overrides().overrides.disables_scripts = call.get("value")?,
        // Every page has the focus.
        "setFocusEmulationEnabled" => call.get::<bool>("enabled").map(drop)?,
        // Drivers send these to say that they want nothing of the kind.
        "setCPUThrottlingRate" if call.get::<f64>("rate")? == 1.0 => {}
        "clearIdleOverride" => {}
        _ => return unknown(call),
    }
    page.apply_media(&*page.top()?);
    done()
}

/// Without a latitude and a longitude, the position is unavailable.
fn position(call: &Call) -> Result<Option<Value>> {
    let given = call.get::<Option<f64>>("latitude")?.zip(call.get::<Option<f64>>("longitude")?);
    let Some((latitude, longitude)) = given else { return Ok(None) };
    if latitude.abs() > 90.0 || longitude.abs() > 180.0 {
        return Err("Invalid geolocation".into());
    }
    Ok(Some(
        json!({"latitude": latitude, "longitude": longitude, "accuracy": call.or_default::<f64>("accuracy")?}),
    ))
}

pub fn viewport(target: &Target) -> [f32; 2] {
    let (Media { width, height, .. }, wanted) =
        (Media::default(), target.setting(|state| state.overrides.viewport).unwrap_or_default());
    [(wanted[0], width), (wanted[1], height)]
        .map(|(wanted, usual)| if wanted > 0 { wanted as f32 } else { usual })
}

/// What stands in for a property of `navigator` or the window, or for a default of `Intl`.
pub fn property(target: &Target, name: &str) -> Option<Value> {
    target.setting(|state| {
        let Overrides { identity, pixel_ratio, locale, time_zone, touch_points, position, .. } =
            &state.overrides;
        let languages = || {
            let list = identity.as_ref()?.accept_language.as_deref()?.split(',');
            Some(list.map(|item| item.split(';').next().unwrap_or_default().trim()).collect::<Vec<_>>())
        };
        Some(match name {
            "userAgent" => json!(identity.as_ref()?.user_agent.as_ref()?),
            "appVersion" => json!(identity.as_ref()?.user_agent.as_ref()?.trim_start_matches("Mozilla/")),
            "position" => position.clone()?,
            "platform" => json!(identity.as_ref()?.platform.as_ref()?),
            "language" => json!(languages()?.first()?),
            "languages" => json!(languages()?),
            "onLine" => json!(state.conditions.is_offline.then_some(false)?),
            "maxTouchPoints" => json!((*touch_points)?),
            "devicePixelRatio" => json!((*pixel_ratio)?),
            "defaultLocale" => json!(locale.as_ref()?),
            "systemZone" => json!(time_zone.as_ref()?.iana_name()?),
            _ => return None,
        })
    })
}

/// Whether a window's `Date` follows the override.
#[derive(Default)]
struct HasZonedDates(std::cell::Cell<bool>);

impl Page {
    /// Prepares a new document, before its parser starts.
    pub fn emulate(&self, document: &Document) {
        let window = &document.window;
        if self.target.setting(|state| state.overrides.disables_scripts.then_some(())).is_some() {
            window.dom_mut().info_mut(window.document).scripting = false;
        }
        if document.is_top() {
            window.styles().set_media(self.media());
        }
        self.apply_time_zone(window);
    }

    fn media(&self) -> Media {
        let [width, height] = viewport(&self.target);
        Media { width, height, ..self.target.setting(|state| state.overrides.media).unwrap_or_default() }
    }

    pub fn apply_media(&self, top: &Document) {
        let (earlier, media) = (top.window.styles().media(), self.media());
        if earlier != media {
            top.window.styles().set_media(media);
            self.documents()
                .iter()
                .for_each(|document| document.window.queue_task(web::cssom::report_media_changes));
        }
        if (earlier.width, earlier.height) != (media.width, media.height) {
            top.window.queue_task(|window| Event::new("resize").fire(window, &window.global).map(drop));
        }
    }

    fn apply_time_zone(&self, window: &Realm) {
        let is_wanted = self.target.setting(|state| state.overrides.time_zone.as_ref().map(drop)).is_some();
        if is_wanted && !window.state::<HasZonedDates>().0.replace(true) {
            let target = self.target.clone();
            let offset = window.function(move |c| {
                let zone = target
                    .setting(|state| state.overrides.time_zone.clone())
                    .unwrap_or_else(TimeZone::system);
                let time = Timestamp::from_millisecond(c.arg::<f64>(0)? as i64).unwrap_or_default();
                c.ret(f64::from(zone.to_offset(time).seconds()) * 1000.0)
            });
            let install = window.eval(include_str!("zoned_dates.js"), "internal:/cdp/zoned_dates");
            install.and_then(|install| window.call(&install, &Js::UNDEFINED, &[offset])).ok();
        }
    }
}
