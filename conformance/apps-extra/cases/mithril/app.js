const Catalogue = {
  products: [],
  oninit() { m.request('/api/products', { params: { limit: 6 } }).then((products) => { this.products = products; }); },
  view() {
    return m('ul', this.products.map((p) => m('li', { key: p.id }, m(m.route.Link, { href: '/products/:id', params: { id: p.id } }, p.name))));
  },
};

function Product({ attrs: { id } }) {
  let product, receipt, customer = '';
  m.request('/api/products/:id', { params: { id } }).then((p) => { product = p; });
  function onsubmit(event) {
    event.preventDefault();
    m.request({ method: 'POST', url: '/api/orders', body: { id, customer } }).then((r) => { receipt = r.message; });
  }
  return {
    view: () => product && [
      m('h2', product.name),
      m('p', m.trust(`${product.sku} &middot; <em>${product.town}</em>`)),
      receipt ? m('p.receipt', receipt) : m('form', { onsubmit },
        m('input[placeholder=Your name]', { value: customer, oninput: (e) => { customer = e.target.value; }, oncreate: ({ dom }) => dom.focus() }),
        m('button', { disabled: !customer }, 'Order')),
    ],
  };
}

m.route(document.body, '/products', { '/products': Catalogue, '/products/:id': Product });
