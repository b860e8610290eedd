import { QueryClient, QueryClientProvider, useMutation, useQuery } from '@tanstack/react-query';
import { flexRender, getCoreRowModel, getPaginationRowModel, getSortedRowModel, useReactTable } from '@tanstack/react-table';
import axios from 'axios';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const api = axios.create({ baseURL: '/api', timeout: 5000 });
const columns = [
  { accessorKey: 'name', header: 'Name' },
  { accessorKey: 'town', header: 'Town' },
  { accessorKey: 'price', header: 'Price', cell: (c) => c.getValue().toLocaleString('en-US', { style: 'currency', currency: 'EUR' }) },
  { id: 'order', cell: ({ row, table }) => <button aria-label={`Order ${row.original.name}`} onClick={() => table.options.meta.order(row.original.id)}>Order</button> },
];

function Products({ data, order }) {
  const table = useReactTable({
    data, columns, meta: { order }, initialState: { pagination: { pageSize: 4 } },
    getCoreRowModel: getCoreRowModel(), getSortedRowModel: getSortedRowModel(), getPaginationRowModel: getPaginationRowModel(),
  });
  return (
    <>
      <table>
        <thead><tr>
          {table.getFlatHeaders().map(({ id, column, getContext }) => (
            <th key={id} id={`sort-${id}`} onClick={column.getToggleSortingHandler()}>
              {flexRender(column.columnDef.header, getContext())} {{ asc: '↑', desc: '↓' }[column.getIsSorted()]}
            </th>
          ))}
        </tr></thead>
        <tbody>
          {table.getRowModel().rows.map((row) => (
            <tr key={row.id}>{row.getVisibleCells().map((cell) => <td key={cell.id}>{flexRender(cell.column.columnDef.cell, cell.getContext())}</td>)}</tr>
          ))}
        </tbody>
      </table>
      <p>Page {table.getState().pagination.pageIndex + 1} of {table.getPageCount()}</p>
      <button id="next" disabled={!table.getCanNextPage()} onClick={() => table.nextPage()}>Next</button>
    </>
  );
}

function App() {
  const [q, setQ] = useState('');
  const products = useQuery({ queryKey: ['products', q], queryFn: async ({ signal }) => (await api.get('products', { params: { q }, signal })).data });
  const order = useMutation({ mutationFn: async (id) => (await api.post('orders', { id, customer: 'Ada' })).data });
  return (
    <main>
      <input type="search" aria-label="Search" value={q} onChange={(e) => setQ(e.target.value)} />
      {products.isSuccess ? <Products data={products.data} order={order.mutate} /> : <p>{products.error?.message ?? 'Loading'}</p>}
      <p role="status">{order.data?.message}</p>
    </main>
  );
}

createRoot(document.getElementById('root')).render(<QueryClientProvider client={new QueryClient()}><App /></QueryClientProvider>);
