//! Each locale's Gregorian patterns and names, and the offsets of time zones.

use icu_calendar::Gregorian;
use icu_datetime::FixedCalendarDateTimeFormatter;
use icu_datetime::fieldsets::builder::{DateFields, FieldSetBuilder};
use icu_datetime::fieldsets::enums::CompositeDateTimeFieldSet;
use icu_datetime::input::{Date, DateTime, Time};
use icu_datetime::options::{Length, TimePrecision};
use icu_datetime::pattern::{
    DateTimePattern, DayPeriodNameLength, FixedCalendarDateTimeNames, MonthNameLength, WeekdayNameLength,
    YearNameLength,
};
use jiff::Timestamp;
use jiff::tz::{self, TimeZone};
use writeable::TryWriteable;

use super::{locale, missing_data};
use crate::bindings::*;

pub(super) static PATTERNS: &[Member] = &[
    method("datePattern", 4, pattern),
    method("fieldNames", 3, |c| c.ret(field_names(c, &c.text(1)?, c.arg::<u8>(2)?)?)),
];

pub(super) static ZONES: &[Member] = &[
    method("systemZone", 0, |c| crate::inspector::emulated_or(c, || c.ret(TimeZone::system().iana_name()))),
    method("allZones", 0, |c| c.ret(tz::db().available().map(|name| name.to_string()).collect::<Vec<_>>())),
    method("findZone", 1, |c| c.ret(TimeZone::get(&c.text(0)?).ok().as_ref().and_then(TimeZone::iana_name))),
    method("zoneAt", 2, zone_at),
];

/// For a language that it does not know, ICU4X answers with its root locale, whose months are numbered.
pub(super) fn has_locale_data(c: &Call) -> Result {
    c.ret(field_names(c, "M", 4)?.first().is_some_and(|january| january != "M01"))
}

fn moment(year: i32, month: u8, day: u8, hour: u8) -> Result<DateTime<Gregorian>> {
    let date = Date::try_new_gregorian(year, month, day).map_err(missing_data)?;
    Ok(DateTime { date, time: Time::try_new(hour, 1, 1, 0).map_err(missing_data)? })
}

/// `datePattern(locale, date fields, length, smallest time field)`; either set of fields may be empty.
fn pattern(c: &Call) -> Result {
    let mut builder = FieldSetBuilder::new();
    let date_fields = c.text(1)?;
    builder.date_fields =
        DateFields::VALUES.iter().copied().find(|fields| format!("{fields:?}") == date_fields);
    builder.length = Some(match c.text(2)?.as_str() {
        "long" => Length::Long,
        "medium" => Length::Medium,
        _ => Length::Short,
    });
    builder.time_precision = match c.text(3)?.as_str() {
        "hour" => Some(TimePrecision::Hour),
        "minute" => Some(TimePrecision::Minute),
        "second" => Some(TimePrecision::Second),
        _ => None,
    };
    let fields = builder.build_composite_datetime().map_err(missing_data)?;
    let formatter =
        FixedCalendarDateTimeFormatter::try_new(locale(c)?.into(), fields).map_err(missing_data)?;
    c.ret(formatter.format(&moment(2024, 1, 1, 1)?).pattern().to_string())
}

/// Every value of a pattern's textual field, in order: eras, months, weekdays from Sunday, or the hours' day periods.
fn field_names(c: &Call, symbol: &str, width: u8) -> Result<Vec<String>> {
    use {
        DayPeriodNameLength as Period, MonthNameLength as Month, WeekdayNameLength as Weekday,
        YearNameLength as Era,
    };
    let mut names =
        FixedCalendarDateTimeNames::<Gregorian, CompositeDateTimeFieldSet>::try_new(locale(c)?.into())
            .map_err(missing_data)?;
    let size = usize::from(width.clamp(3, 5) - 3);
    match symbol {
        "G" => names.include_year_names([Era::Abbreviated, Era::Wide, Era::Narrow][size]),
        "M" => names.include_month_names([Month::Abbreviated, Month::Wide, Month::Narrow][size]),
        "L" => names.include_month_names(
            [Month::StandaloneAbbreviated, Month::StandaloneWide, Month::StandaloneNarrow][size],
        ),
        "E" => names.include_weekday_names([Weekday::Abbreviated, Weekday::Wide, Weekday::Narrow][size]),
        "c" => names.include_weekday_names(
            [Weekday::StandaloneAbbreviated, Weekday::StandaloneWide, Weekday::StandaloneNarrow][size],
        ),
        _ => names.include_day_period_names([Period::Abbreviated, Period::Wide, Period::Narrow][size]),
    }
    .map_err(missing_data)?;
    let moments: Result<Vec<_>> = match symbol {
        "G" => [-1, 1].into_iter().map(|year| moment(year, 1, 1, 0)).collect(),
        "M" | "L" => (1..=12).map(|month| moment(2023, month, 1, 0)).collect(),
        // 2023 began on a Sunday.
        "E" | "c" => (1..=7).map(|day| moment(2023, 1, day, 0)).collect(),
        _ => (0..24).map(|hour| moment(2023, 1, 1, hour)).collect(),
    };
    let pattern: DateTimePattern = symbol.repeat(size + 3).parse().map_err(missing_data)?;
    let formatter = names.with_pattern_unchecked(&pattern);
    let name = |moment: &DateTime<Gregorian>| match formatter.format(moment).try_write_to_string() {
        Ok(name) | Err((_, name)) => name.into_owned(),
    };
    Ok(moments?.iter().map(name).collect())
}

/// `zoneAt(name, milliseconds since 1970)` gives the `offset` in seconds and the `abbreviation` then in force.
fn zone_at(c: &Call) -> Result {
    let zone = TimeZone::get(&c.text(0)?).map_err(missing_data)?;
    let second = ((c.arg::<f64>(1)? / 1000.0).floor() as i64)
        .clamp(Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
    let info = zone.to_offset_info(Timestamp::from_second(second).map_err(missing_data)?);
    c.record(&[("offset", info.offset().seconds().into()), ("abbreviation", c.string(info.abbreviation()))])
}
