// Sortable lists of three kinds: SortableJS (HTML drag and drop), jQuery UI (mouse events) and dnd kit (pointer events).
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  mustLoad: ['kit: Scrape,Prime,Paint,Launch'],
  steps: ['native', 'mouse', 'kit'].map((list) => ({ drag: `#${list}-scrape`, to: `#${list}-paint` })),
  mustAfter: ['native', 'mouse', 'kit'].map((list) => `${list}: Prime,Paint,Scrape,Launch`),
};
