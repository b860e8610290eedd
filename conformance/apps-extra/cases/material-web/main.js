import '@material/web/button/filled-button.js';
import '@material/web/checkbox/checkbox.js';
import '@material/web/dialog/dialog.js';
import '@material/web/select/outlined-select.js';
import '@material/web/select/select-option.js';
import '@material/web/textfield/outlined-text-field.js';

document.querySelector('form').addEventListener('submit', async (event) => {
  event.preventDefault();
  const order = Object.fromEntries(new FormData(event.target));
  const { message } = await (await fetch('/api/orders', { method: 'POST', body: JSON.stringify(order) })).json();
  document.getElementById('receipt').textContent = `${message}, ${order.wrap ? 'wrapped' : 'plain'}`;
  document.querySelector('md-dialog').show();
});

const products = await (await fetch('/api/products?q=copper')).json();
document.querySelector('md-outlined-select').innerHTML =
  products.map((p) => `<md-select-option value="${p.id}"><div slot="headline">${p.name}</div></md-select-option>`).join('');
