//! The values of date and time inputs, as text and as numbers.
//!
//! A month is counted in months since 1970; everything else in milliseconds since 1970 or since midnight.
//! <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#dates-and-times>

use std::ops::RangeInclusive;

use super::InputType;

pub(super) const DAY_MS: f64 = 86_400_000.0;
/// The Monday that starts 1970-W01.
pub(super) const FIRST_WEEK_MS: f64 = -3.0 * DAY_MS;
/// As far as JavaScript's `Date` goes.
const YEARS: RangeInclusive<i64> = 1..=275_760;

pub(super) fn parse(kind: InputType, text: &str) -> Option<f64> {
    match kind {
        InputType::Date => parse_date(text).map(|days| days as f64 * DAY_MS),
        InputType::Month => parse_month(text).map(|(year, month)| ((year - 1970) * 12 + month - 1) as f64),
        InputType::Week => parse_week(text).map(|days| days as f64 * DAY_MS),
        InputType::Time => parse_time(text).map(|ms| ms as f64),
        InputType::DateTimeLocal => {
            let (date, time) = text.split_once(['T', ' '])?;
            Some(parse_date(date)? as f64 * DAY_MS + parse_time(time)? as f64)
        }
        _ => None,
    }
}

pub(super) fn format(kind: InputType, number: f64) -> Option<String> {
    let number = Some(number.floor()).filter(|number| number.abs() < 1e16)?;
    let (days, time) = ((number / DAY_MS).floor() as i64, number.rem_euclid(DAY_MS) as i64);
    let (year, month, day) = civil_from_days(days);
    let (year, rest) = match kind {
        InputType::Time => return Some(format_time(time)),
        InputType::Date => (year, format!("{month:02}-{day:02}")),
        InputType::DateTimeLocal => {
            let text = format!("{month:02}-{day:02}T{}", format_time(time));
            (year, if time % 1000 == 0 { text } else { text.trim_end_matches('0').to_owned() })
        }
        InputType::Month => {
            let months = number as i64;
            (1970 + months.div_euclid(12), format!("{:02}", months.rem_euclid(12) + 1))
        }
        InputType::Week => {
            let (year, ..) = civil_from_days(monday_of(days) + 3);
            (year, format!("W{:02}", (days - first_week_start(year)) / 7 + 1))
        }
        _ => return None,
    };
    YEARS.contains(&year).then(|| format!("{year:04}-{rest}"))
}

fn field(text: &str, widths: RangeInclusive<usize>, allowed: RangeInclusive<i64>) -> Option<i64> {
    let well_formed = widths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|number| well_formed && allowed.contains(number))
}

fn parse_year(text: &str) -> Option<i64> {
    field(text, 4..=usize::MAX, YEARS)
}

fn parse_month(text: &str) -> Option<(i64, i64)> {
    let (year, month) = text.split_once('-')?;
    Some((parse_year(year)?, field(month, 2..=2, 1..=12)?))
}

fn parse_date(text: &str) -> Option<i64> {
    let (month, day) = text.rsplit_once('-')?;
    let ((year, month), day) = (parse_month(month)?, field(day, 2..=2, 1..=31)?);
    let days = days_from_civil(year, month, day);
    (civil_from_days(days) == (year, month, day)).then_some(days)
}

fn parse_week(text: &str) -> Option<i64> {
    let (year, week) = text.split_once("-W")?;
    let year = parse_year(year)?;
    let monday = first_week_start(year) + 7 * (field(week, 2..=2, 1..=53)? - 1);
    (monday < first_week_start(year + 1)).then_some(monday)
}

fn parse_time(text: &str) -> Option<i64> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let (second, fraction) = seconds.split_once('.').unwrap_or((seconds, "0"));
    let ms = field(fraction, 1..=3, 0..=999)? * 10_i64.pow(3 - fraction.len() as u32);
    let minutes = field(hour, 2..=2, 0..=23)? * 60 + field(minute, 2..=2, 0..=59)?;
    Some((minutes * 60 + field(second, 2..=2, 0..=59)?) * 1000 + ms)
}

fn format_time(ms: i64) -> String {
    let minutes = format!("{:02}:{:02}", ms / 3_600_000, ms / 60_000 % 60);
    match (ms / 1000 % 60, ms % 1000) {
        (0, 0) => minutes,
        (seconds, 0) => format!("{minutes}:{seconds:02}"),
        (seconds, ms) => format!("{minutes}:{seconds:02}.{ms:03}"),
    }
}

fn monday_of(days: i64) -> i64 {
    days - (days + 3).rem_euclid(7)
}

/// Week 1 is the one that holds the 4th of January.
fn first_week_start(year: i64) -> i64 {
    monday_of(days_from_civil(year, 1, 4))
}

/// Days since 1970-01-01. Years are counted from March, which puts the leap day last.
fn days_from_civil(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 + day - 719_469
}

fn civil_from_days(days: i64) -> (i64, i64, i64) {
    // The estimate is at most a year out.
    let estimate = 1970 + (days * 400).div_euclid(146_097);
    let started = |year, month| days_from_civil(year, month, 1) <= days;
    let year = [estimate + 1, estimate].into_iter().find(|&year| started(year, 1)).unwrap_or(estimate - 1);
    let month = (1..=12).rfind(|&month| started(year, month)).unwrap_or(1);
    (year, month, days - days_from_civil(year, month, 1) + 1)
}
