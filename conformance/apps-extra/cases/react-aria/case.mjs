// React Aria Components: press events, a Table with selection, a DatePicker with segments and a calendar popover.
// The steps end on a new page because the library's live announcements stay in the text for seven seconds only.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  routes: {
    'GET /collect': ({ url: { searchParams }, send }) =>
      send(`<!doctype html><title>Booked</title><p>Booked ${searchParams.getAll('product').join(' and ')} for ${searchParams.get('day')}</p>`),
  },
  mustLoad: ['Linen Kettle', 'Collect nothing on 2021-03-08'],
  steps: [{ click: '[role="row"][data-key="22"]' }, { click: '.react-aria-DatePicker button' }, { click: '[aria-label="Friday, March 19, 2021"]' }, { click: '#book' }],
  mustAfter: ['Booked Linen Compass for 2021-03-19'],
};
