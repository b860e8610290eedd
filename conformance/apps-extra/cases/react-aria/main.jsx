import { parseDate } from '@internationalized/date';
import { useState } from 'react';
import {
  Button, Calendar, CalendarCell, CalendarGrid, Cell, Column, DateInput, DatePicker, DateSegment, Dialog, Form, Group, Heading, Label,
  Popover, Row, Table, TableBody, TableHeader,
} from 'react-aria-components';
import { createRoot } from 'react-dom/client';

function App({ products }) {
  const [selected, setSelected] = useState(new Set());
  const [date, setDate] = useState(parseDate('2021-03-08'));
  const names = products.filter((p) => selected === 'all' || selected.has(p.id)).map((p) => p.name);
  return (
    <Form action="/collect">
      <Table aria-label="Products" selectionMode="multiple" selectedKeys={selected} onSelectionChange={setSelected}>
        <TableHeader><Column isRowHeader>Name</Column><Column>Town</Column></TableHeader>
        <TableBody items={products}>{(p) => <Row><Cell>{p.name}</Cell><Cell>{p.town}</Cell></Row>}</TableBody>
      </Table>
      <DatePicker name="day" value={date} onChange={setDate}>
        <Label>Collection day</Label>
        <Group><DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput><Button>Choose</Button></Group>
        <Popover style={{ background: 'white' }}>
          <Dialog><Calendar><Heading /><CalendarGrid>{(day) => <CalendarCell date={day} />}</CalendarGrid></Calendar></Dialog>
        </Popover>
      </DatePicker>
      <p>{`Collect ${names.join(' and ') || 'nothing'} on ${date}`}</p>
      {names.map((name) => <input key={name} type="hidden" name="product" value={name} />)}
      <Button id="book" type="submit" isDisabled={!names.length}>Book</Button>
    </Form>
  );
}

fetch('/api/products?q=linen').then((r) => r.json()).then((products) => createRoot(document.getElementById('root')).render(<App products={products} />));
