// React Select, which forgets what was typed unless an option is chosen: a single choice, and several from a server.
const pick = (input, text) => [['click', input], ['keys', text], ['click', `[role=option]:text-is("${text}")`]];

export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Mull'],
  steps: [
    { fill: { Island: 'Barra', Products: ['Linen Compass'] }, byHand: [...pick('#island', 'Barra'), ...pick('#products', 'Linen Compass')] },
    { submit: 'form' },
  ],
  mustAfter: ['Sending SKU-1777 to barra.'],
};
