// Quill: `fill` replaces its text with two lines.
const TEXT = 'Closed on <Monday>\nBack at 9';

export default {
  mustLoad: ['Holds Open daily|from May.'],
  steps: [{ fill: { 'Notice': TEXT }, byHand: [['click', '.ql-editor'], ['press', 'Control+a'], ['paste', TEXT]] }, { click: '#save' }],
  mustAfter: ['Holds Closed on <Monday>|Back at 9.'],
};
