// Preact with signals and preact-iso: client routing, a lazily imported route, a computed total.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'], format: 'esm', jsxImportSource: 'preact' }),
  mustLoad: ['Basket (0)', 'Walnut Lantern'],
  steps: [{ click: '[aria-label="Add Brass Compass"]' }, { click: '[aria-label="Add Brass Anvil"]' }, { click: 'a[href="/basket"]' }, { type: '#coupon', text: 'TENOFF' }],
  mustAfter: ['Basket (2)', 'To pay: 89 euros'],
};
