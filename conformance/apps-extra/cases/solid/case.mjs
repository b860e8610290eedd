// Solid, compiled by its Babel preset: cloned templates, a resource under Suspense, a store, a portal.
export default {
  build: ({ bundle, require }) => bundle({
    entryPoints: ['main.jsx'],
    plugins: [{
      name: 'solid',
      setup: (build) => build.onLoad({ filter: /\.jsx$/ }, async ({ path }) => ({
        contents: (await require('@babel/core').transformFileAsync(path, { presets: [require('babel-preset-solid')] })).code,
      })),
    }],
  }),
  mustLoad: ['Brass Anvil', 'Nothing to compare'],
  steps: [{ click: '[name="product-2"]' }, { type: '[type="search"]', text: 'easel' }, { click: '[name="product-19"]' }, { click: '#compare' }],
  mustAfter: ['Cheapest of 2: Granite Easel'],
};
