// Turbo and Stimulus on server-rendered pages: a frame with a source, a Drive visit, a form answered by a stream.
const layout = (body) => `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Product</title>
<script type="module" src="/main.js"></script></head><body>${body}</body></html>`;

export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'], format: 'esm' }),
  routes: {
    'GET /shelf': ({ get, send }) => send(`<turbo-frame id="shelf"><ul>${
      get('/api/products?limit=5').map((p) => `<li><a href="/product?id=${p.id}">${p.name}</a></li>`).join('')}</ul></turbo-frame>`),
    'GET /product': ({ url, get, send }) => send(layout(`<h1>${get(`/api/products/${url.searchParams.get('id')}`).name}</h1>
      <p id="count">One review</p><ul id="reviews"><li>Boils quickly</li></ul>
      <form method="post" action="/reviews" data-controller="counter" data-counter-max-value="80">
        <textarea name="review" aria-label="Review" data-counter-target="field" data-action="counter#update"></textarea>
        <small data-counter-target="left"></small> <button>Post</button>
      </form>`)),
    'POST /reviews': ({ body, res }) => {
      res.writeHead(200, { 'content-type': 'text/vnd.turbo-stream.html; charset=utf-8' });
      res.end(`<turbo-stream action="append" target="reviews"><template><li>${new URLSearchParams(body).get('review')}</li></template></turbo-stream>
        <turbo-stream action="update" target="count"><template>Two reviews</template></turbo-stream>`);
    },
  },
  mustLoad: ['Brass Anvil'],
  steps: [{ click: 'a[href="/product?id=3"]' }, { type: 'textarea', text: 'Whistles in tune' }, { click: 'form button' }],
  mustAfter: ['Two reviews', 'Boils quickly Whistles in tune', '64 characters left'],
};
