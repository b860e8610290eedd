// Recharts in a ResponsiveContainer: axes, a legend, labels that appear once the bars have animated.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Lantern', 'Price in euros', '€171'],
  steps: [{ click: '#Cobalt' }],
  mustAfter: ['Cobalt range', '€197'],
};
