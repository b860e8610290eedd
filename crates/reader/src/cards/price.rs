//! Amounts of money in text, in any currency and number format. They are reported as shown, never parsed.

use std::ops::Range;

/// Currencies that are written in letters, on either side of the number.
const WORDS: &[&str] = &[
    "AED", "ARS", "AUD", "BDT", "BGN", "BRL", "CAD", "CHF", "CLP", "CNY", "COP", "CZK", "DKK", "EGP", "EUR",
    "Euro", "GBP", "GHS", "HKD", "HUF", "IDR", "ILS", "INR", "ISK", "JPY", "KES", "KRW", "KSh", "KWD", "LKR",
    "MAD", "MXN", "MYR", "NGN", "NOK", "NZD", "PEN", "PKR", "PLN", "QAR", "RMB", "RON", "RSD", "RUB", "SAR",
    "SEK", "SGD", "THB", "TRY", "TWD", "UAH", "USD", "VND", "ZAR", "kr.", "kr", "Kr", "лв.", "лв", "Kč",
    "zł", "د.إ", "ر.س", "ج.م", "ريال", "درهم",
];
const BEFORE: &[&str] = &["Fr.", "RM", "Rp.", "Rp", "Rs.", "Rs", "S/.", "S/", "Tk"];
const AFTER: &[&str] = &[
    "Ft",
    "TL",
    "euros",
    "lei",
    "đ",
    "грн",
    "руб.",
    "руб",
    "р.",
    "万円",
    "万元",
    "円",
    "元",
    "원",
    "บาท",
    "تومان",
    ":-",
];
const GROUP_SEPARATORS: [char; 6] = ['.', ',', '\'', '’', '٫', '٬'];
/// As in `US$` and `R$`.
const MAX_COUNTRY_LETTERS: usize = 3;
const MAX_NUMBER_BYTES: usize = 40;

/// Unicode's currency symbols (category Sc).
fn is_symbol(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '֏' | '؋' | '৳' | '฿' | '៛' | '₠'..='\u{20c0}' | '﷼' | '＄' | '￠' | '￡' | '￥' | '￦')
}

/// Every price in the text, in order. A range such as `$5 – $9` is one.
pub fn prices(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    let mut at = 0;
    while let Some(start) = text[at..].find(char::is_numeric).map(|offset| at + offset) {
        let end = start + number_length(&text[start..]);
        let taken = found.last().map_or(0, |last| last.end);
        let leading = currency_before(&text[taken..start])
            .map(|length| start - length..end + tail_length(&text[end..]));
        let price = leading.or_else(|| currency_after(&text[end..]).map(|length| start..end + length));
        at = price.as_ref().map_or(end, |price| price.end);
        match (found.last_mut(), price) {
            (Some(last), Some(price)) if is_dash(&text[last.end..price.start]) => last.end = price.end,
            (_, price) => found.extend(price),
        }
    }
    found
}

/// The length of what else belongs to an amount after its currency: the `k` of `$90k`, the rest of `$5-9`.
fn tail_length(text: &str) -> usize {
    let scale = |text: &str| {
        let rest = text.strip_prefix(['k', 'K', 'M']);
        usize::from(rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic)))
    };
    let first = scale(text);
    let upper = ["-", "–", " - ", " – "].into_iter().find_map(|dash| text[first..].strip_prefix(dash));
    let Some(upper) = upper.filter(|upper| upper.starts_with(char::is_numeric)) else { return first };
    let rest = &upper[number_length(upper)..];
    if rest.trim_start().starts_with('%') { first } else { text.len() - rest.len() + scale(rest) }
}

fn is_dash(between: &str) -> bool {
    matches!(between, "-" | "–" | " - " | " – " | " — " | " to ")
}

/// The length of the number at the start of `text`: `1,299.00`, `1 299,00`, `1'299.–`.
fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.find(|c: char| !c.is_numeric()).unwrap_or(text.len());
    let mut end = digits(text);
    let mut group = end;
    loop {
        let rest = &text[end..];
        let next = match (rest.strip_prefix(GROUP_SEPARATORS), rest.strip_prefix(' ')) {
            (Some(next), _) if digits(next) > 0 => next,
            (Some(next), _) => {
                return next.strip_prefix(['-', '–']).map_or(end, |after| text.len() - after.len());
            }
            (_, Some(next)) if digits(next) == 3 && group <= 3 && !text[..end].contains(GROUP_SEPARATORS) => {
                next
            }
            _ => return end,
        };
        group = digits(next);
        end = text.len() - next.len() + group;
        if end > MAX_NUMBER_BYTES {
            return end;
        }
    }
}

/// The length of the currency, and any space, at the end of `text`.
fn currency_before(text: &str) -> Option<usize> {
    let word = text.strip_suffix(' ').unwrap_or(text);
    let rest = match word.strip_suffix(is_symbol) {
        Some(rest) => Some(rest.trim_end_matches(|c: char| c.is_ascii_uppercase()))
            .filter(|shorter| word.ends_with('$') && rest.len() - shorter.len() <= MAX_COUNTRY_LETTERS)
            .unwrap_or(rest),
        None => WORDS
            .iter()
            .chain(BEFORE)
            .find_map(|name| word.strip_suffix(name).filter(|rest| !rest.ends_with(char::is_alphabetic)))?,
    };
    Some(text.len() - rest.len())
}

/// The length of any space, and the currency, at the start of `text`.
fn currency_after(text: &str) -> Option<usize> {
    let word = text.strip_prefix(' ').unwrap_or(text);
    let continues_word = |name: &str, rest: &str| name.is_ascii() && rest.starts_with(char::is_alphabetic);
    let named = || {
        WORDS
            .iter()
            .chain(AFTER)
            .find_map(|name| word.strip_prefix(name).filter(|rest| !continues_word(name, rest)))
    };
    // In "Size 9 $20" the symbol belongs to the next number.
    let rest =
        word.strip_prefix(is_symbol).or_else(named).filter(|rest| !rest.starts_with(char::is_numeric))?;
    Some(text.len() - rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        prices(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn prices_are_kept_as_shown() {
        for price in [
            "$1,299.00",
            "US$ 5",
            "R$ 1.299,90",
            "1 299,00 €",
            "£5 – £9",
            "CHF 1'299.–",
            "12,- Kč",
            "¥1,200",
            "1,200円",
            "₹1,29,900",
            "Rs. 499",
            "49,99 zł",
            "1 990 руб.",
            "٢٥٠ ر.س",
            "199 kr",
            "C$90k - 120k",
        ] {
            assert_eq!(found(&format!("Size 9, now {price} each")), [price]);
        }
    }

    #[test]
    fn other_numbers_are_no_prices() {
        assert_eq!(found("Pack of 2 $5.50 100 sold, 10 € 12 €"), ["$5.50", "10 €", "12 €"]);
        assert!(found("5 krakens, 3 Europeans, FORM 4, 20% off in 2024.").is_empty());
    }
}
