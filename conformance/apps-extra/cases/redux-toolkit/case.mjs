// Redux Toolkit: RTK Query, an entity slice, a listener that saves to localForage, restored on the next page.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Copper Anvil', 'No wishes saved'],
  steps: [{ click: '[name="wish-15"]' }, { click: '[name="wish-5"]' }, { click: 'a[href="/wishes"]' }],
  mustAfter: ['Your wishes', 'Brass Anvil for 34 euros', 'Copper Anvil for 184 euros'],
};
