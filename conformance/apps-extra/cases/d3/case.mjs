// D3: axes, a keyed join, transitions that tween text and remove old ticks, a click on an SVG bar.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'] }),
  mustLoad: ['Kraków', 'Zürich'],
  steps: [{ click: '[value="worth"]' }, { click: 'rect[data-town="Osaka"]' }],
  mustAfter: ['Osaka: Brass Easel, Copper Lantern, Granite Kettle, Linen Anvil', '5,373'],
};
