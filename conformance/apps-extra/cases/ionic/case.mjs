// Ionic as shipped: Stencil's lazy loader, a debounced search bar, an animated alert with an input.
export default {
  mustLoad: ['Walnut Lantern 12'],
  steps: [{ type: 'ion-searchbar input', text: 'compass' }, { click: '#SKU-1962' }, { type: '.alert-input', text: 'Ada' }, { click: '.alert-button-role-confirm' }],
  mustAfter: ['Order confirmed: Cobalt Compass for Ada'],
};
