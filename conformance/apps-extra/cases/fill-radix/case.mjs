// Radix's switch, check box, radio group and select, which are all buttons with roles: one `fill` sets them.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['Gale warnings'],
  steps: [
    {
      fill: { 'Gale warnings': true, Newsletter: false, Units: 'Knots', Harbour: 'Oban' },
      byHand: ['#gale', '#news', '#knots', '#harbour', '[role=option]:has-text("Oban")'].map((selector) => ['click', selector]),
    },
    { submit: 'form' },
  ],
  mustAfter: ['Saved gale=on&units=knots&harbour=oban.'],
};
