import { useActionState } from 'react';
import { createRoot } from 'react-dom/client';
import AsyncSelect from 'react-select/async';
import CreatableSelect from 'react-select/creatable';

const TAGS = ['Workshop', 'Urgent', 'Gift'].map((label) => ({ label, value: label.toLowerCase() }));
const search = async (q) => (await fetch(`/api/products?q=${encodeURIComponent(q)}`)).json();

function App() {
  const [saved, save] = useActionState((_, form) => `Saved ${form.getAll('products').join(', ')} under ${form.getAll('tags').join(', ')}.`, '');
  return (
    <form action={save}>
      <label htmlFor="products">Products</label>
      <AsyncSelect inputId="products" name="products" classNamePrefix="products" isMulti cacheOptions loadOptions={search}
        placeholder="Search the catalogue" getOptionLabel={(p) => p.name} getOptionValue={(p) => p.sku} />
      <label htmlFor="tags">Tags</label>
      <CreatableSelect inputId="tags" name="tags" classNamePrefix="tags" isMulti options={TAGS} defaultValue={TAGS.slice(0, 2)} />
      <button>Save</button>
      <p>{saved}</p>
    </form>
  );
}

createRoot(document.getElementById('root')).render(<App />);
