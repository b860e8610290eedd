// Quill as shipped: imports HTML, takes typing in its editable element, formats the caret's line from the toolbar.
export default {
  mustLoad: ['9 words'],
  steps: [{ type: '.ql-editor', text: 'Closed on Monday' }, { click: '.ql-blockquote' }, { click: '#save' }],
  mustAfter: ['3 words', '<blockquote>Closed on Monday</blockquote>'],
};
