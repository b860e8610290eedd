// Select2 over a select with its options, and over an empty one whose options come from a server.
const pick = (id, text) => [['click', `#${id} + .select2`], ['keys', text], ['click', `[role=option]:text-is("${text}")`]];

export default {
  mustLoad: ['Barra Mull'],
  steps: [
    { fill: { Island: 'Barra', Product: 'Linen Compass' }, byHand: [...pick('island', 'Barra'), ...pick('product', 'Linen Compass')] },
    { click: '#send' },
  ],
  mustAfter: ['Sending SKU-1777 to barra.'],
};
