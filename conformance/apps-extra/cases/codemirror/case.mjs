// CodeMirror 6 with its basic setup and JavaScript mode: gutters, commands from a toolbar, history.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'] }),
  mustLoad: ['shipping', '4 lines, 1 constants'],
  steps: [{ click: '#add' }, { click: '#add' }, { click: '#undo' }, { click: '#comment' }],
  mustAfter: ['// const rebate5 = 0.05;', '5 lines, 1 constants'],
};
