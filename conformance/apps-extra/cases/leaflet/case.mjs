// Leaflet as shipped, in a box of a fixed size: fitBounds, tiles, a marker's popup, an animated zoom.
export default {
  mustLoad: ['Zoom 4 shows Porto, Kraków, Malmö, Tunis, Zürich.'],
  steps: [{ click: 'img[alt="Zürich"]' }, { click: '.leaflet-control-zoom-in' }],
  mustAfter: ['Zürich stocks Walnut Compass', 'Zoom 5 shows'],
};
