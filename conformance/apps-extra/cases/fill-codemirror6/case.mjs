// CodeMirror 6 with its basic setup: `fill` replaces its code exactly.
const SQL = 'UPDATE boats\n  SET name = upper("tern")\nWHERE id IN (\n    7\n);';

export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'] }),
  mustLoad: ['harbours'],
  steps: [{ fill: { Query: SQL }, byHand: [['click', '.cm-content'], ['press', 'Control+a'], ['paste', SQL]] }, { click: '#run' }],
  mustAfter: [`Ran ${encodeURI(SQL)}.`],
};
