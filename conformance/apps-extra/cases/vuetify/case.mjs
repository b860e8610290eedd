// Vuetify as shipped: the app layout, a searchable data table, a dialog in an overlay.
export default {
  mustLoad: ['Brass Anvil', '1-5 of 30'],
  steps: [{ type: '#search', text: 'Tunis' }, { click: '#order-20' }, { click: '#confirm' }],
  mustAfter: ['1-4 of 4', 'Order confirmed: Granite Anvil for Ada'],
};
