// flatpickr as shipped: opens on focus, changes month, picks a range.
export default {
  mustLoad: ['Mon Tue Wed Thu Fri Sat Sun'],
  steps: [{ click: '#dates' }, { click: '.flatpickr-next-month' }, { click: '[aria-label="April 13, 2021"]' }, { click: '[aria-label="April 17, 2021"]' }],
  mustAfter: ['5 days from Tuesday 13th April cost 45 euros'],
};
