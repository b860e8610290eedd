// Ant Design: a sortable Table, a Form in a Modal, styles generated at run time.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Brass Anvil', '1-5 of 30 products'],
  steps: [{ click: 'th.ant-table-column-has-sorters' }, { click: '[data-row-key="19"] button' }, { type: '#customer', text: 'Ada' }, { click: '.ant-modal-footer .ant-btn-primary' }],
  mustAfter: ['Order confirmed: Granite Easel for Ada'],
};
