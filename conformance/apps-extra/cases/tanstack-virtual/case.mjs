// TanStack Virtual: 5,000 rows of a fixed height in a scroller, and a jump to one of them.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['#1 Brass Lantern', '#10 Walnut Anvil'],
  steps: [{ type: '[name="entry"]', text: '3210' }, { submit: 'form' }],
  mustAfter: ['#3210 Cobalt Anvil', '#3219 Walnut Easel'],
};
