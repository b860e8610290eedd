// Headless UI's anchored Combobox fills a list that Motion animates: layout, exit and a counting total.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Brass Compass', 'Worth 77 euros'],
  steps: [{ type: '[role="combobox"]', text: 'cobalt e' }, { click: '[role="option"]' }, { click: '[aria-label="Remove Brass Lantern"]' }],
  mustAfter: ['Packed Brass Compass Remove Cobalt Easel', 'Worth 231 euros'],
};
