// React Hook Form with Zod: default values from the server, a field array, errors that clear on revalidation.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Brass Compass', 'Total 195 euros'],
  steps: [{ type: '[name="lines.1.quantity"]', text: '12' }, { click: '[name="terms"]' }, { submit: 'form' }, { type: '[name="email"]', text: 'ada@example.org' }],
  mustAfter: ['Total 910 euros', 'At most nine of each', 'Attempts: 1, problems: lines.'],
};
