// ProseMirror, through Tiptap: `fill` replaces its text with two lines.
const TEXT = 'Closed on <Monday>\nBack at 9';

export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'] }),
  mustLoad: ['Holds Open daily|from May.'],
  steps: [{ fill: { 'Notice': TEXT }, byHand: [['click', '.ProseMirror'], ['press', 'Control+a'], ['paste', TEXT]] }, { click: '#save' }],
  mustAfter: ['Holds Closed on <Monday>|Back at 9.'],
};
