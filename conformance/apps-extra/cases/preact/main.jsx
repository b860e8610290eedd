import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ErrorBoundary, lazy, LocationProvider, Route, Router } from 'preact-iso';
import { basket } from './store.js';

const Basket = lazy(() => import('./basket.jsx'));

function Shelf() {
  const [products, setProducts] = useState([]);
  useEffect(() => { fetch('/api/products?limit=6').then((r) => r.json()).then(setProducts); }, []);
  return (
    <ul>
      {products.map((p) => (
        <li key={p.id}>{p.name} <button aria-label={`Add ${p.name}`} onClick={() => { basket.value = [...basket.value, p]; }}>Add</button></li>
      ))}
    </ul>
  );
}

const Nav = () => <nav><a href="/">Shelf</a> <a href="/basket">Basket ({basket.value.length})</a></nav>;

render(
  <LocationProvider>
    <Nav />
    <ErrorBoundary><Router><Route path="/" component={Shelf} /><Route path="/basket" component={Basket} /></Router></ErrorBoundary>
  </LocationProvider>,
  document.getElementById('root'),
);
