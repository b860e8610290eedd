import { useActionState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';

const ISLANDS = ['Mull', 'Barra Head', 'Barra'].map((label) => ({ label, value: label.toLowerCase() }));
const search = async (q) => (await fetch(`/api/products?q=${encodeURIComponent(q)}`)).json();
const silent = { guidance: () => '', onChange: () => '', onFilter: () => '', onFocus: () => '' };

function App() {
  const [sent, send] = useActionState((_, form) => `Sending ${form.getAll('products')} to ${form.get('island')}.`, '');
  return (
    <form action={send}>
      <label htmlFor="island">Island</label>
      <Select inputId="island" name="island" options={ISLANDS} defaultValue={ISLANDS[0]} ariaLiveMessages={silent} />
      <label htmlFor="products">Products</label>
      <AsyncSelect inputId="products" name="products" isMulti loadOptions={search} ariaLiveMessages={silent}
        getOptionLabel={(p) => p.name} getOptionValue={(p) => p.sku} />
      <button>Send</button>
      <p>{sent}</p>
    </form>
  );
}

createRoot(document.getElementById('root')).render(<App />);
