// Element Plus as shipped, with an in-page template: a Select, a Table with row selection, a message box.
export default {
  mustLoad: ['Brass Anvil', 'Total 30'],
  steps: [{ click: '.el-select__wrapper' }, { click: '.el-select-dropdown__item:nth-child(4)' }, { click: 'thead .el-checkbox' }, { click: '#restock' }],
  mustAfter: ['Total 4', 'Requested 4 products for Osaka'],
};
