import { Checkbox, RadioGroup, Select, Switch } from 'radix-ui';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function App() {
  const [saved, setSaved] = useState('');
  const save = (event) => {
    event.preventDefault();
    setSaved(`Saved ${new URLSearchParams(new FormData(event.target))}.`);
  };
  return (
    <form onSubmit={save}>
      <label><Switch.Root id="gale" name="gale">~</Switch.Root> Gale warnings</label>
      <Checkbox.Root id="news" name="news" defaultChecked>~</Checkbox.Root> <label htmlFor="news">Newsletter</label>
      <RadioGroup.Root name="units" defaultValue="beaufort" aria-label="Units">
        <RadioGroup.Item value="beaufort">Beaufort</RadioGroup.Item>
        <RadioGroup.Item value="knots" id="knots">Knots</RadioGroup.Item>
      </RadioGroup.Root>
      <Select.Root name="harbour" defaultValue="mallaig">
        <Select.Trigger id="harbour" aria-label="Harbour"><Select.Value /></Select.Trigger>
        <Select.Portal>
          <Select.Content position="popper">
            {['Mallaig', 'Oban'].map((name) => (
              <Select.Item key={name} value={name.toLowerCase()}><Select.ItemText>{name}</Select.ItemText></Select.Item>
            ))}
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <p>{saved}</p>
    </form>
  );
}

createRoot(document.getElementById('root')).render(<App />);
