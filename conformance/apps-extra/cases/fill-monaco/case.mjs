// Monaco, which closes brackets and indents what is typed: `fill` replaces its code exactly.
const SQL = 'UPDATE boats\n  SET name = upper("tern")\nWHERE id IN (\n    7\n);';

export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js', 'worker.js'], loader: { '.ttf': 'dataurl' } }),
  mustLoad: ['harbours'],
  steps: [{ fill: { Query: SQL }, byHand: [['click', '.view-lines'], ['press', 'Control+a'], ['paste', SQL]] }, { click: '#run' }],
  mustAfter: [`Ran ${encodeURI(SQL)}.`],
};
