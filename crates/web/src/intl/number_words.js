// The words and signs around a number. They are English, except for where signs go and a locale's own currency.

const table = (text) => Object.fromEntries(text.split(/,\s*/).map((entry) => entry.split("=")));

const SYMBOLS =
  table(`AUD=A$, BRL=R$, CAD=CA$, CNY=CN¥, EUR=€, GBP=£, HKD=HK$, ILS=₪, INR=₹, JPY=¥, KRW=₩, MXN=MX$,
  NZD=NZ$, PHP=₱, TWD=NT$, USD=$, VND=₫, XAF=FCFA, XCD=EC$, XPF=CFPF`);
const NARROW_SYMBOLS =
  table(`ARS=$, AUD=$, BDT=৳, CAD=$, CLP=$, CNY=¥, COP=$, CZK=Kč, DKK=kr, EGP=E£, HKD=$, HUF=Ft,
  IDR=Rp, ISK=kr, KZT=₸, MXN=$, MYR=RM, NGN=₦, NOK=kr, NZD=$, PKR=Rs, PLN=zł, RON=lei, RUB=₽, SEK=kr, SGD=$, THB=฿,
  TRY=₺, TWD=$, UAH=₴, ZAR=R`);
/** Where a currency is at home, it is written with its narrow symbol. */
const HOMES =
  table(`ARS=es-AR, AUD=en-AU, BDT=bn, CAD=en-CA fr-CA, CLP=es-CL, CNY=zh zh-CN, COP=es-CO, CZK=cs, DKK=da,
  HUF=hu, IDR=id, KZT=kk, MXN=es-MX, MYR=ms, NGN=en-NG, NOK=nb no, NZD=en-NZ, PLN=pl, RUB=ru, SEK=sv, SGD=en-SG, THB=th,
  TRY=tr, TWD=zh-TW, UAH=uk, ZAR=en-ZA`);
const WHOLE_CURRENCIES =
  "AFN ALL BIF CLP COP DJF GNF HUF IDR IQD IRR ISK JPY KMF KPW KRW LAK LBP MGA MMK PKR PYG RWF SOS SYP UGX VND VUV XAF XOF XPF YER";
const THOUSANDTH_CURRENCIES = "BHD JOD KWD LYD OMR TND";

/** The singular, and the plural where it is not made with an s. */
export const CURRENCY_NAMES =
  table(`AUD=Australian dollar, BRL=Brazilian real, CAD=Canadian dollar, CHF=Swiss franc,
  CNY=Chinese yuan|Chinese yuan, CZK=Czech koruna, DKK=Danish krone|Danish kroner, EUR=euro, GBP=British pound,
  HKD=Hong Kong dollar, INR=Indian rupee, JPY=Japanese yen|Japanese yen, KRW=South Korean won|South Korean won,
  MXN=Mexican peso, NOK=Norwegian krone|Norwegian kroner, NZD=New Zealand dollar, PLN=Polish zloty, RUB=Russian ruble,
  SEK=Swedish krona|Swedish kronor, SGD=Singapore dollar, TRY=Turkish lira|Turkish Lira, USD=US dollar,
  ZAR=South African rand|South African rand`);

const CURRENCY_LAST =
  "ar be bg bn ca cs da de el es et fi fr he hr hu is it kk lt lv nb no pl pt-PT ro ru sk sl sr sv uk vi";
const CURRENCY_FIRST_SPACED = "de-AT de-CH es-AR es-CO id it-CH nl pt";
const CURRENCY_FIRST = "es-419 es-CL es-MX es-US";
const PERCENT_SPACED = "be ca cs da de es fi fr hr lt nb no ro ru sk sl sv";

/** By unit: its short and narrow forms, each `one|other` or one for both; the short "per" form; the long names. */
export const UNITS = {
  acre: [" ac", "ac"],
  bit: [" bit", "bit"],
  byte: [" byte", "B"],
  celsius: ["°C", "°C", , "degree Celsius|degrees Celsius"],
  centimeter: [" cm", "cm"],
  day: [" day| days", "d", "d"],
  degree: [" deg", "°"],
  fahrenheit: ["°F", "°", , "degree Fahrenheit|degrees Fahrenheit"],
  "fluid-ounce": [" fl oz", "fl oz", , "fluid ounce"],
  foot: [" ft", "′", , "foot|feet"],
  gallon: [" gal", "gal"],
  gigabit: [" Gb", "Gb"],
  gigabyte: [" GB", "GB"],
  gram: [" g", "g"],
  hectare: [" ha", "ha"],
  hour: [" hr", "h", "h"],
  inch: [" in", "″", , "inch|inches"],
  kilobit: [" kb", "kb"],
  kilobyte: [" kB", "kB"],
  kilogram: [" kg", "kg"],
  kilometer: [" km", "km"],
  liter: [" L", "L"],
  megabit: [" Mb", "Mb"],
  megabyte: [" MB", "MB"],
  meter: [" m", "m"],
  microsecond: [" μs", "μs"],
  mile: [" mi", "mi"],
  "mile-scandinavian": [" smi", "smi", , "mile-scandinavian|miles-scandinavian"],
  milliliter: [" mL", "mL"],
  millimeter: [" mm", "mm"],
  millisecond: [" ms", "ms"],
  minute: [" min", "m"],
  month: [" mth| mths", "m", "m"],
  nanosecond: [" ns", "ns"],
  ounce: [" oz", "oz"],
  percent: ["%", "%", , "percent|percent"],
  petabyte: [" PB", "PB"],
  pound: [" lb", "#"],
  second: [" sec", "s", "s"],
  stone: [" st", "st"],
  terabit: [" Tb", "Tb"],
  terabyte: [" TB", "TB"],
  week: [" wk| wks", "w", "w"],
  yard: [" yd", "yd"],
  year: [" yr| yrs", "y", "y"],
};
const SHORT_RATES = { "mile-per-hour": "mph", "mile-per-gallon": "mpg" };

function inflect(forms, isOne, ending = "") {
  const [one, other = one + ending] = forms.split("|");
  return isOne ? one : other;
}

/** How closely a list of tags fits the locale: 2 by its whole tag, 1 by its language, or 0. */
function fit(tags, locale) {
  const list = tags?.split(" ") ?? [];
  return list.includes(locale) ? 2 : Number(list.includes(locale.split("-")[0]));
}

export const currencyDigits = (code) =>
  WHOLE_CURRENCIES.includes(code) ? 0 : THOUSANDTH_CURRENCIES.includes(code) ? 3 : 2;

export const currencyName = (code, isOne) =>
  code in CURRENCY_NAMES ? inflect(CURRENCY_NAMES[code], isOne, "s") : code;

export function currencySymbol(code, display, locale) {
  if (display === "code") return code;
  const isNarrow = display === "narrowSymbol" || fit(HOMES[code], locale) > 0;
  return (isNarrow && NARROW_SYMBOLS[code]) || (SYMBOLS[code] ?? code);
}

/** "first", "spaced" (first, with a space) or "last". */
export function currencyPlace(locale) {
  const fits = [CURRENCY_FIRST, CURRENCY_FIRST_SPACED, CURRENCY_LAST].map((tags) => fit(tags, locale));
  return ["first", "spaced", "last"][fits.indexOf(Math.max(...fits))];
}

export const spacesPercent = (locale) => fit(PERCENT_SPACED, locale) > 0;

/** What follows the number, with its space if it has one. */
export function unitSuffix(unit, width, isOne) {
  if (width !== "long" && unit in SHORT_RATES) return (width === "short" ? " " : "") + SHORT_RATES[unit];
  const [top, bottom] = unit.split("-per-");
  const long = (name, one) => inflect(UNITS[name][3] ?? name, one, "s");
  if (width === "long") return ` ${long(top, isOne)}${bottom ? ` per ${long(bottom, true)}` : ""}`;
  const suffix = inflect(UNITS[top][width === "short" ? 0 : 1], isOne);
  return bottom ? `${suffix}/${UNITS[bottom][2] ?? inflect(UNITS[bottom][0], true).trim()}` : suffix;
}
