// Tiptap on ProseMirror: parses HTML, reads typing back from the DOM, runs commands on the selection.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'] }),
  mustLoad: ['<em>hammered</em>'],
  steps: [{ type: '.tiptap', text: 'Holds two litres' }, { click: '#list' }, { click: '#all' }, { click: '#bold' }],
  mustAfter: ['<ul><li><p><strong>Holds two litres</strong></p></li></ul>'],
};
