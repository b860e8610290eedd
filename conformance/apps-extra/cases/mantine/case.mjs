// Mantine: a searchable MultiSelect, a masked NumberInput, a Drawer with a transition and a focus trap.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Plan a delivery', 'Declared value'],
  steps: [{ type: '#value', text: '2500' }, { type: '#towns', text: 'qu' }, { click: '[role="option"][value="Quito"]' }, { click: '#review' }],
  mustAfter: ['Stops: Porto, Quito', '€2,500'],
};
