// Material Web: form-associated custom elements, a select with an animated menu, a submit button, a dialog.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'], format: 'esm' }),
  mustLoad: ['Copper Anvil', '3 / 20'],
  steps: [{ click: 'md-checkbox' }, { click: 'md-outlined-select' }, { click: 'md-select-option:nth-child(3)' }, { click: 'md-filled-button' }],
  mustAfter: ['Order confirmed: Copper Kettle for Ada, wrapped'],
};
