// Time zones and their English names. A zone without a name here is shown by its offset, as in "GMT+05:45".

const { allZones, findZone, systemZone, zoneAt } = import.meta;

const UTC_ALIASES = /^(Etc\/)?(UTC|UCT|GMT[+-]?0?|Zulu|Universal|Greenwich)$/i;
const FIXED_OFFSET = /^([+-])([01]\d|2[0-3]):?([0-5]\d)?$/;
/** American English abbreviates these, and only these. By the start of the abbreviation. */
const AMERICAN = {
  A: "Atlantic",
  AK: "Alaska",
  C: "Central",
  E: "Eastern",
  H: "Hawaii-Aleutian",
  M: "Mountain",
  P: "Pacific",
};
/** By the database's abbreviation and the offset in hours. */
const LONG_NAMES = {
  "ACDT 10.5": "Australian Central Daylight",
  "ACST 9.5": "Australian Central Standard",
  "AEDT 11": "Australian Eastern Daylight",
  "AEST 10": "Australian Eastern Standard",
  "AWST 8": "Australian Western Standard",
  "BST 1": "British Summer",
  "CEST 2": "Central European Summer",
  "CET 1": "Central European Standard",
  "CST 8": "China Standard",
  "EEST 3": "Eastern European Summer",
  "EET 2": "Eastern European Standard",
  "GMT 0": "Greenwich Mean",
  "HKT 8": "Hong Kong Standard",
  "IST 1": "Irish Standard",
  "IST 5.5": "India Standard",
  "JST 9": "Japan Standard",
  "KST 9": "Korean Standard",
  "MSK 3": "Moscow Standard",
  "NZDT 13": "New Zealand Daylight",
  "NZST 12": "New Zealand Standard",
  "SAST 2": "South Africa Standard",
  "WEST 1": "Western European Summer",
  "WET 0": "Western European Standard",
};

export const listZones = () =>
  allZones()
    .filter((name) => /^(A\w+|Europe|Indian|Pacific)\//.test(name))
    .sort();

/** The zone's name in its proper case. */
export function toTimeZone(name = systemZone() ?? "UTC") {
  const [, sign, hours, minutes = "00"] = FIXED_OFFSET.exec(name) ?? [];
  const zone = UTC_ALIASES.test(name) ? "UTC" : sign ? `${sign}${hours}:${minutes}` : findZone(name);
  if (zone === null) throw new RangeError(`Invalid time zone specified: ${name}`);
  return zone;
}

/** The `offset` in seconds and the `abbreviation` at a moment. */
export function stateOfZone(zone, time) {
  if (zone === "UTC") return { offset: 0, abbreviation: "UTC" };
  const [, sign, hours, minutes] = FIXED_OFFSET.exec(zone) ?? [];
  return sign
    ? { offset: Number(`${sign}${hours * 3600 + minutes * 60}`), abbreviation: "" }
    : zoneAt(zone, time);
}

/** `style` is a value of the `timeZoneName` option. */
export function nameOfZone({ offset, abbreviation }, style) {
  const isLong = style.startsWith("long");
  if (style.endsWith("Offset") || (abbreviation === "UTC" && style.endsWith("Generic")))
    return offsetName(offset, isLong);
  if (abbreviation === "UTC") return isLong ? "Coordinated Universal Time" : "UTC";
  const [, region, season] = (offset < 0 && /^(\w+)([SD])T$/.exec(abbreviation)) || [];
  if (region in AMERICAN) {
    if (style.endsWith("Generic")) return isLong ? `${AMERICAN[region]} Time` : `${region}T`;
    return isLong ? `${AMERICAN[region]} ${season === "S" ? "Standard" : "Daylight"} Time` : abbreviation;
  }
  const name = isLong && LONG_NAMES[`${abbreviation} ${offset / 3600}`];
  return name ? `${name} Time` : abbreviation === "GMT" ? "GMT" : offsetName(offset, isLong);
}

function offsetName(offset, isLong) {
  const total = Math.trunc(Math.abs(offset) / 60);
  const [hours, minutes] = [`${Math.trunc(total / 60)}`, `:${`${total % 60}`.padStart(2, "0")}`];
  return `GMT${offset < 0 ? "-" : "+"}${isLong ? hours.padStart(2, "0") + minutes : hours + (total % 60 ? minutes : "")}`;
}
