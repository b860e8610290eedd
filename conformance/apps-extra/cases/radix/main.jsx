import { Avatar, Dialog, Select, Tabs } from 'radix-ui';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const TOWNS = ['Porto', 'Kraków', 'Malmö', 'Osaka'];
const panel = { background: 'white', border: '1px solid', padding: 12 };

function Shipping() {
  const [town, setTown] = useState('');
  return (
    <>
      <Select.Root value={town} onValueChange={setTown}>
        <Select.Trigger aria-label="Depot"><Select.Value placeholder="Choose a depot" /></Select.Trigger>
        <Select.Portal>
          <Select.Content position="popper" sideOffset={4} style={panel}>
            <Select.Viewport>
              {TOWNS.map((t) => <Select.Item key={t} value={t}><Select.ItemText>{t}</Select.ItemText></Select.Item>)}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <Dialog.Root>
        <Dialog.Trigger id="review" disabled={!town}>Review</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: 'fixed', inset: 0, background: '#0006' }} />
          <Dialog.Content style={{ ...panel, position: 'fixed', top: '30%', left: '40%' }}>
            <Dialog.Title>Change depot?</Dialog.Title>
            <Dialog.Description>Parcels will leave from {town}.</Dialog.Description>
            <Dialog.Close>Done</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  );
}

createRoot(document.getElementById('root')).render(
  <Tabs.Root defaultValue="profile">
    <Tabs.List aria-label="Account">
      <Tabs.Trigger value="profile">Profile</Tabs.Trigger>
      <Tabs.Trigger value="shipping">Shipping</Tabs.Trigger>
    </Tabs.List>
    <Tabs.Content value="profile"><Avatar.Root><Avatar.Fallback>AB</Avatar.Fallback></Avatar.Root><p>Signed in as Ada Byron</p></Tabs.Content>
    <Tabs.Content value="shipping"><Shipping /></Tabs.Content>
  </Tabs.Root>,
);
