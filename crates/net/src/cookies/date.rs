//! Cookie dates, which are far looser than HTTP dates: <https://www.rfc-editor.org/rfc/rfc6265#section-5.1.1>

use std::ops::RangeInclusive;

use jiff::civil::DateTime;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Seconds since 1970.
pub(crate) fn parse(text: &str) -> Option<i64> {
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for token in text.split(|character: char| !character.is_alphanumeric() && character != ':') {
        let _taken = fill(&mut time, parse_time(token))
            || fill(&mut day, leading_number(token, 1..=2))
            || fill(&mut month, parse_month(token))
            || fill(&mut year, leading_number(token, 2..=4));
    }
    let year = match year? {
        year @ 0..=69 => year + 2000,
        year @ 70..=99 => year + 1900,
        year => year,
    };
    let [hour, minute, second] = time?;
    let moment = DateTime::new(year, month?, day? as i8, hour, minute, second, 0).ok()?;
    Some(moment.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0)).as_secs())
}

/// The first token that fits a field takes it.
fn fill<T>(field: &mut Option<T>, candidate: Option<T>) -> bool {
    let fits = field.is_none() && candidate.is_some();
    if fits {
        *field = candidate;
    }
    fits
}

fn leading_number(token: &str, length: RangeInclusive<usize>) -> Option<i16> {
    let digits = token.bytes().take_while(u8::is_ascii_digit).count();
    token[..digits].parse().ok().filter(|_| length.contains(&digits))
}

fn parse_time(token: &str) -> Option<[i8; 3]> {
    let mut fields = token.split(':').map(|field| leading_number(field, 1..=2).map(|number| number as i8));
    Some([fields.next()??, fields.next()??, fields.next()??])
}

fn parse_month(token: &str) -> Option<i8> {
    let start = token.get(..3)?;
    (1..).zip(MONTHS).find(|(_, month)| month.eq_ignore_ascii_case(start)).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn the_spellings_that_servers_use_agree() {
        for text in [
            "Sun, 06 Nov 1994 08:49:37 GMT",
            "Sunday, 06-Nov-94 08:49:37 GMT",
            "Sun Nov  6 08:49:37 1994",
            "6 november 1994 8:49:37 +0000",
        ] {
            assert_eq!(parse(text), Some(784_111_777), "{text}");
        }
    }

    #[test]
    fn impossible_dates_are_no_dates() {
        for text in ["", "0", "31 Feb 2030 00:00:00", "1 Jan 2030", "1 Jan 2030 25:00:00"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
