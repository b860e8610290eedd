// CodeMirror 5 over a text area, closing brackets and indenting: `fill` replaces its code exactly.
const SQL = 'UPDATE boats\n  SET name = upper("tern")\nWHERE id IN (\n    7\n);';

export default {
  mustLoad: ['harbours'],
  steps: [{ fill: { Query: SQL }, byHand: [['click', '.CodeMirror'], ['press', 'Control+a'], ['paste', SQL]] }, { click: '#run' }],
  mustAfter: [`Ran ${encodeURI(SQL)}.`],
};
