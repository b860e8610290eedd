import { alertController } from '/npm/@ionic/core/dist/ionic/index.esm.js';

async function order({ id, name }) {
  const alert = await alertController.create({
    header: name, inputs: [{ name: 'customer', placeholder: 'Your name' }],
    buttons: [{ text: 'Cancel', role: 'cancel' }, { text: 'Order', role: 'confirm' }],
  });
  await alert.present();
  const { role, data } = await alert.onDidDismiss();
  if (role !== 'confirm') return;
  const response = await fetch('/api/orders', { method: 'POST', body: JSON.stringify({ id, ...data.values }) });
  document.getElementById('receipt').textContent = (await response.json()).message;
}

async function search(q) {
  const products = await (await fetch(`/api/products?${new URLSearchParams({ q, limit: 6 })}`)).json();
  document.querySelector('ion-list').replaceChildren(...products.map((p) => {
    const item = Object.assign(document.createElement('ion-item'), { id: p.sku, button: true, onclick: () => order(p) });
    item.innerHTML = `<ion-label>${p.name}</ion-label><ion-badge slot="end">${p.stock}</ion-badge>`;
    return item;
  }));
}

document.querySelector('ion-searchbar').addEventListener('ionInput', (event) => search(event.detail.value));
search('');
