// Knockout as shipped: comment bindings, a script template, bound options, a component.
export default {
  mustLoad: ['Walnut Anvil', 'Total: 0.00 euros'],
  steps: [{ type: '#quantity', text: '3' }, { click: 'form button' }, { click: '#trade' }],
  mustAfter: ['3 × Walnut Lantern', 'Total: 221.85 euros'],
};
