// ECharts as shipped, with its SVG renderer: a bar chart from a dataset, replaced by a labelled pie.
export default {
  mustLoad: ['Walnut stock', 'Zürich'],
  steps: [{ click: '#share' }],
  mustAfter: ['Share by town', 'Zürich 31.15%'],
};
