// FullCalendar as shipped: a JSON feed, the month grid, the next month, the list view, a click on an event.
export default {
  routes: {
    'GET /deliveries': ({ get, send }) => send(JSON.stringify(get('/api/products?limit=10').map((p) => ({
      title: p.name, town: p.town, start: new Date(Date.UTC(2021, 2, p.id * 6, 8 + p.id)), className: `delivery-${p.id}`,
    }))), '.json'),
  },
  mustLoad: ['March 2021', 'Brass Kettle'],
  steps: [{ click: '.fc-next-button' }, { click: '.fc-listMonth-button' }, { click: '.fc-list-event.delivery-8' }],
  mustAfter: ['April 2021', 'Walnut Kettle reaches Porto on Saturday, April 17'],
};
