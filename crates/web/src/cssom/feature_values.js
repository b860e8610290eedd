// The maps of an `@font-feature-values` rule. https://drafts.csswg.org/css-fonts/#om-fontfeaturevalues
// Deviation: no font is shaped, and a change to a map does not show in the rule's text.

const { blocksOf } = import.meta;

export class CSSFontFeatureValuesMap extends Map {
  set(name, values) {
    return super.set(String(name), [values].flat().map(Number));
  }
}

export function featureValues(rule, kind) {
  const statements = blocksOf(rule, kind).flatMap((block) => block.split(";").filter(Boolean));
  const entry = ([name, values]) => [name.trim(), values.trim().split(" ")];
  return new CSSFontFeatureValuesMap(statements.map((statement) => entry(statement.split(":"))));
}
