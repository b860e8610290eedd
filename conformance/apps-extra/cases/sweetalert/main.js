import Swal from 'sweetalert2';
import tippy, { hideAll } from 'tippy.js';
import 'tippy.js/dist/tippy.css';

async function order({ id, name }) {
  hideAll();
  const { isConfirmed, value } = await Swal.fire({
    title: `Order a ${name}`, input: 'text', inputLabel: 'Your name', showCancelButton: true, showLoaderOnConfirm: true,
    inputValidator: (text) => !text && 'We need a name',
    preConfirm: async (customer) => (await fetch('/api/orders', { method: 'POST', body: JSON.stringify({ id, customer }) })).json(),
  });
  if (isConfirmed) Swal.fire({ icon: 'success', title: 'Thank you', text: value.message });
}

fetch('/api/products?q=granite').then((r) => r.json()).then((products) => {
  for (const product of products) {
    const item = document.querySelector('ul').appendChild(document.createElement('li'));
    item.innerHTML = `${product.name} <button>Details</button>`;
    const content = document.createElement('div');
    content.innerHTML = `${product.stock} left in ${product.town} <button>Order</button>`;
    content.querySelector('button').addEventListener('click', () => order(product));
    tippy(item.querySelector('button'), { content, trigger: 'click', interactive: true, placement: 'right' });
  }
});
