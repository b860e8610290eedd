//! Dates as pages write them, in ISO 8601. One that could mean two days, such as 03/04/2026, is no date.

use jiff::civil::Date;
use jiff::fmt::rfc2822;
use jiff::fmt::temporal::Pieces;

/// In English, German, French, Spanish, Italian, Portuguese and Dutch. Three letters or more stand for a name.
const MONTHS: [&str; 12] = [
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];
/// Earlier years are what a template prints for no date.
const YEARS: std::ops::RangeInclusive<i16> = 1000..=2999;

/// The date that the text is, or the first that it holds.
pub(super) fn iso(text: &str) -> Option<String> {
    let text = text.trim();
    let pieces = Pieces::parse(text).or_else(|_| Pieces::parse(text.strip_suffix(" UTC").unwrap_or(text)));
    if let Ok(pieces) = pieces {
        return YEARS.contains(&pieces.date().year()).then(|| pieces.to_string());
    }
    if let Ok(moment) = rfc2822::parse(text) {
        return Some(moment.timestamp().display_with_offset(moment.offset()).to_string());
    }
    // A paper may have only a year, or a year and a month.
    let (year, month) = text.split_once(['-', '/']).unwrap_or((text, ""));
    match (year.parse().ok().filter(|year| YEARS.contains(year)), month.parse::<u8>()) {
        (Some(year), Ok(month @ 1..=12)) => Some(format!("{year}-{month:02}")),
        (Some(year), _) if month.is_empty() => Some(year.to_string()),
        _ => find(text).map(|(_, date)| date.to_string()),
    }
}

/// Where the first date in the text starts.
pub(super) fn start_in(text: &str) -> Option<usize> {
    find(text).map(|(at, _)| at)
}

#[derive(Clone, Copy)]
enum Field {
    Number(i16),
    Month(i16),
    Other,
}

fn find(text: &str) -> Option<(usize, Date)> {
    fields(text).windows(3).find_map(|window| {
        let is_dotted = text[window[0].0..window[1].0].contains('.');
        let (year, month, day) = match (window[0].1, window[1].1, window[2].1) {
            (Field::Month(month), Field::Number(day), Field::Number(year))
            | (Field::Number(day @ ..=31), Field::Month(month), Field::Number(year)) => (year, month, day),
            (
                Field::Number(year @ 1000..),
                Field::Number(month) | Field::Month(month),
                Field::Number(day),
            ) => (year, month, day),
            (Field::Number(day), Field::Number(month), Field::Number(year))
                if is_dotted || day > 12 || day == month =>
            {
                (year, month, day)
            }
            (Field::Number(month), Field::Number(day @ 13..), Field::Number(year)) => (year, month, day),
            _ => return None,
        };
        let date = Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        YEARS.contains(&year).then_some((window[0].0, date))
    })
}

/// The runs of digits and of letters, with their offsets, less the little words within a date.
fn fields(text: &str) -> Vec<(usize, Field)> {
    let chars: Vec<(usize, char)> = text.char_indices().take(400).collect();
    let kind = |c: char| (c.is_ascii_digit(), c.is_alphabetic());
    let field = |run: &[(usize, char)]| {
        let word: String = run.iter().flat_map(|(_, c)| c.to_lowercase()).collect();
        let is_month = |names: &&str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(&word));
        let field = match (word.parse(), MONTHS.iter().position(is_month)) {
            _ if !run[0].1.is_alphanumeric() => return None,
            _ if ["st", "nd", "rd", "th", "er", "de", "of", "年", "月", "년", "월"]
                .contains(&word.as_str()) =>
            {
                return None;
            }
            (Ok(number), _) => Field::Number(number),
            (_, Some(month)) => Field::Month(month as i16 + 1),
            _ => Field::Other,
        };
        Some((run[0].0, field))
    };
    chars.chunk_by(|a, b| kind(a.1) == kind(b.1)).filter_map(field).collect()
}
