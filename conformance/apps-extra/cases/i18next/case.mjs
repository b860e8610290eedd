// i18next with its HTTP backend, and Luxon: Polish plurals, currency, lists, a date across a daylight saving change.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'], format: 'esm' }),
  mustLoad: ['1 parcel', 'Monday, 29 March 2021, 11:30'],
  steps: [{ click: 'button[lang="pl"]' }, { type: 'input', text: '22' }],
  mustAfter: ['22 paczki', '13 475,00 €', 'poniedziałek, 29 marca 2021'],
};
