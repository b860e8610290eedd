import { Combobox, ComboboxInput, ComboboxOption, ComboboxOptions, Field, Label } from '@headlessui/react';
import { animate, AnimatePresence, motion, useMotionValue, useTransform } from 'motion/react';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

function Total({ value }) {
  const shown = useMotionValue(0);
  useEffect(() => {
    const controls = animate(shown, value, { duration: 0.4 });
    return () => controls.stop();
  }, [value]);
  return <motion.b>{useTransform(shown, Math.round)}</motion.b>;
}

function App({ products }) {
  const [packed, setPacked] = useState(products.slice(0, 2));
  const [query, setQuery] = useState('');
  const matches = products.filter((p) => !packed.includes(p) && p.name.toLowerCase().includes(query.toLowerCase()));
  return (
    <>
      <Field>
        <Label>Add a product</Label>
        <Combobox value={null} onChange={(p) => p && setPacked([...packed, p])} onClose={() => setQuery('')}>
          <ComboboxInput onChange={(e) => setQuery(e.target.value)} />
          <ComboboxOptions anchor="bottom start" style={{ background: 'white' }}>
            {matches.map((p) => <ComboboxOption key={p.id} value={p}>{p.name}</ComboboxOption>)}
          </ComboboxOptions>
        </Combobox>
      </Field>
      <h2>Packed</h2>
      <ul>
        <AnimatePresence>
          {packed.map((p) => (
            <motion.li key={p.id} layout initial={{ opacity: 0, x: -20 }} animate={{ opacity: 1, x: 0 }} exit={{ opacity: 0, height: 0 }}>
              {p.name} <motion.button whileTap={{ scale: 0.95 }} aria-label={`Remove ${p.name}`} onClick={() => setPacked(packed.filter((q) => q !== p))}>Remove</motion.button>
            </motion.li>
          ))}
        </AnimatePresence>
      </ul>
      <p>Worth <Total value={packed.reduce((sum, p) => sum + p.price, 0)} /> euros</p>
    </>
  );
}

fetch('/api/products').then((r) => r.json()).then((products) => createRoot(document.getElementById('root')).render(<App products={products} />));
