// Mithril as shipped: hashbang routing, m.request, redraws on animation frames.
export default {
  mustLoad: ['Walnut Lantern'],
  steps: [{ click: 'a[href="#!/products/5"]' }, { type: 'input', text: 'Ada' }, { click: 'form button' }],
  mustAfter: ['SKU-1148 · Quito', 'Order confirmed: Brass Anvil for Ada'],
};
