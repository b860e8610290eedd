// Radix Primitives: Tabs (mousedown), a Select (pointerdown, Popper, a portal), a modal Dialog.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Signed in as Ada Byron'],
  steps: [{ click: '[role="tab"]:last-child' }, { click: '[role="combobox"]' }, { click: '[role="option"]:nth-child(3)' }, { click: '#review' }],
  mustAfter: ['Parcels will leave from Malmö'],
};
