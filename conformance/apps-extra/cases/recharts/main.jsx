import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Bar, CartesianGrid, ComposedChart, LabelList, Legend, Line, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';

function App() {
  const [material, setMaterial] = useState('Brass');
  const [data, setData] = useState([]);
  useEffect(() => {
    fetch(`/api/products?q=${material}`).then((r) => r.json()).then((list) => setData(list.map((p) => ({ ...p, thing: p.name.split(' ')[1] }))));
  }, [material]);
  return (
    <>
      <h1>{material} range</h1>
      <p>{['Brass', 'Cobalt'].map((m) => <button key={m} id={m} onClick={() => setMaterial(m)}>{m}</button>)}</p>
      <ResponsiveContainer width="100%" height={400}>
        <ComposedChart data={data} margin={{ top: 30 }}>
          <CartesianGrid strokeDasharray="3 3" />
          <XAxis dataKey="thing" />
          <YAxis />
          <Tooltip />
          <Legend />
          <Bar dataKey="price" name="Price in euros" fill="peru"><LabelList position="top" formatter={(v) => `€${v}`} /></Bar>
          <Line dataKey="stock" name="Units in stock" type="monotone" />
        </ComposedChart>
      </ResponsiveContainer>
    </>
  );
}

createRoot(document.getElementById('root')).render(<App />);
