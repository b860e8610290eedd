// jQuery UI as shipped: a remote autocomplete, a modal dialog, a tab loaded by Ajax that holds an accordion.
export default {
  mustLoad: ['Close', 'Reserve it'],
  steps: [{ type: '#product', text: 'walnut' }, { click: '.ui-menu-item:nth-child(4)' }, { click: '#reserve' }, { click: 'a[href="/hours.html"]' }],
  mustAfter: ['Reserved: Walnut Easel', '10 left in Kraków', 'Nine until noon'],
};
