import { createResource, createSignal, For, Show, Suspense } from 'solid-js';
import { createStore } from 'solid-js/store';
import { Portal, render } from 'solid-js/web';

function App() {
  const [query, setQuery] = createSignal('brass');
  const [products] = createResource(query, async (q) => (await fetch(`/api/products?q=${encodeURIComponent(q)}`)).json());
  const [state, setState] = createStore({ picked: [] });
  const toggle = (product, event) => setState('picked', (list) => (event.target.checked ? [...list, product] : list.filter((p) => p.id !== product.id)));
  const [verdict, setVerdict] = createSignal('');
  let dialog;
  function compare() {
    setVerdict(`Cheapest of ${state.picked.length}: ${state.picked.toSorted((a, b) => a.price - b.price)[0].name}`);
    dialog.showModal();
  }
  return (
    <>
      <input type="search" aria-label="Search" value={query()} onInput={(e) => setQuery(e.target.value)} />
      <Suspense fallback={<p>Searching</p>}>
        <ul>
          <For each={products()}>
            {(p) => <li classList={{ gone: !p.stock }}><label><input type="checkbox" name={`product-${p.id}`} onChange={[toggle, p]} /> {p.name}</label></li>}
          </For>
        </ul>
      </Suspense>
      <Show when={state.picked.length > 1} fallback={<p>Nothing to compare</p>}>
        <button id="compare" onClick={compare}>Compare</button>
      </Show>
      <Portal><dialog ref={dialog}>{verdict()}</dialog></Portal>
    </>
  );
}

render(App, document.getElementById('root'));
