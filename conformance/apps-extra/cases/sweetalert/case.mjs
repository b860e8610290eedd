// A Tippy popover opens a SweetAlert2 prompt, which validates, posts, and gives way to a second alert.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'] }),
  mustLoad: ['Granite Kettle'],
  steps: [{ click: 'li:nth-child(3) button' }, { click: '.tippy-content button' }, { type: '.swal2-input', text: 'Ada' }, { click: '.swal2-confirm' }],
  mustAfter: ['Order confirmed: Granite Kettle for Ada'],
};
