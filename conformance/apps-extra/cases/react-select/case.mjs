// React Select: an async multi-select and a creatable one, read back through their hidden form fields.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Search the catalogue', 'Workshop'],
  steps: [{ type: '#products', text: 'linen' }, { click: '.products__option:nth-child(2)' }, { click: '.tags__multi-value__remove' }, { submit: 'form' }],
  mustAfter: ['Linen Compass', 'Saved SKU-1777 under urgent.'],
};
