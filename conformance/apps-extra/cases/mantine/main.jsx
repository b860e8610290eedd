import '@mantine/core/styles.css';
import { Badge, Button, Container, Drawer, Group, MantineProvider, MultiSelect, NumberFormatter, NumberInput, SegmentedControl, Stack, Text, Textarea, Title } from '@mantine/core';
import { useDisclosure, useFetch } from '@mantine/hooks';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function App() {
  const { data } = useFetch('/api/products');
  const [towns, setTowns] = useState(['Porto']);
  const [value, setValue] = useState('');
  const [opened, { open, close }] = useDisclosure(false);
  return (
    <Container size="sm">
      <Stack>
        <Group justify="space-between"><Title>Plan a delivery</Title><Button id="review" onClick={open}>Review</Button></Group>
        <SegmentedControl data={['Van', 'Rail', 'Air']} />
        <NumberInput id="value" label="Declared value" prefix="€" thousandSeparator value={value} onChange={setValue} />
        <MultiSelect id="towns" label="Towns" searchable data={[...new Set(data?.map((p) => p.town))]} value={towns} onChange={setTowns} />
        <Textarea label="Notes for the driver" autosize minRows={2} />
      </Stack>
      <Drawer opened={opened} onClose={close} title="Summary" position="right">
        <Text>Stops: {towns.join(', ')}</Text>
        <Badge><NumberFormatter prefix="€" value={value} thousandSeparator /></Badge>
      </Drawer>
    </Container>
  );
}

createRoot(document.getElementById('root')).render(<MantineProvider defaultColorScheme="auto"><App /></MantineProvider>);
