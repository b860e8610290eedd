import * as d3 from 'd3';

const [width, height, margin] = [720, 360, 50];
const measures = { units: (p) => p.stock, worth: (p) => p.stock * p.price };
const svg = d3.select('#chart').append('svg').attr('width', width).attr('height', height).attr('viewBox', [0, 0, width, height]);
const xAxis = svg.append('g').attr('transform', `translate(0,${height - margin})`);
const yAxis = svg.append('g').attr('transform', `translate(${margin},0)`);
const [bars, labels] = [svg.append('g').attr('fill', 'steelblue'), svg.append('g').attr('text-anchor', 'middle')];

function draw(products, measure) {
  const towns = d3.groups(products, (p) => p.town).map(([town, items]) => ({ town, items, value: d3.sum(items, measure) }));
  const x = d3.scaleBand(d3.sort(towns, (d) => -d.value).map((d) => d.town), [margin, width]).padding(0.2);
  const y = d3.scaleLinear([0, d3.max(towns, (d) => d.value)], [height - margin, margin]).nice();
  const transition = d3.transition().duration(500);
  xAxis.transition(transition).call(d3.axisBottom(x));
  yAxis.transition(transition).call(d3.axisLeft(y).ticks(5, '~s'));
  bars.selectAll('rect').data(towns, (d) => d.town).join('rect')
    .attr('data-town', (d) => d.town).attr('width', x.bandwidth())
    .on('click', (_, d) => d3.select('#detail').text(`${d.town}: ${d.items.map((p) => p.name).join(', ')}`))
    .transition(transition).attr('x', (d) => x(d.town)).attr('y', (d) => y(d.value)).attr('height', (d) => y(0) - y(d.value));
  labels.selectAll('text').data(towns, (d) => d.town).join('text')
    .transition(transition).attr('x', (d) => x(d.town) + x.bandwidth() / 2).attr('y', (d) => y(d.value) - 4)
    .textTween((d) => (t) => d3.format(',d')(d.value * t));
}

d3.json('/api/products').then((products) => {
  draw(products, measures.units);
  d3.selectAll('[name="measure"]').on('change', (event) => draw(products, measures[event.target.value]));
});
