// TanStack Query and Table with axios: a query per search term, sorting, a mutation.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Brass Lantern', 'Page 1 of 8'],
  steps: [{ type: 'input', text: 'kettle' }, { click: '#sort-price' }, { click: '#next' }, { click: '[aria-label="Order Linen Kettle"]' }],
  mustAfter: ['Page 2 of 2', 'Order confirmed: Linen Kettle for Ada'],
};
