import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef } from 'react';
import { createRoot } from 'react-dom/client';

function Ledger({ products }) {
  const scroller = useRef(null);
  const rows = useVirtualizer({ count: 5000, getScrollElement: () => scroller.current, estimateSize: () => 40, overscan: 2 });
  function jump(event) {
    event.preventDefault();
    rows.scrollToIndex(event.target.elements.entry.value - 1, { align: 'start' });
  }
  return (
    <>
      <form onSubmit={jump}><label>Go to entry <input name="entry" type="number" min="1" max="5000" /></label></form>
      <div ref={scroller} style={{ height: 390, overflow: 'auto' }}>
        <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
          {rows.getVirtualItems().map(({ key, index, size, start }) => (
            <div key={key} style={{ position: 'absolute', top: 0, width: '100%', height: size, transform: `translateY(${start}px)` }}>
              {`#${index + 1} ${products[index % products.length].name}`}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}

fetch('/api/products').then((r) => r.json()).then((products) => createRoot(document.getElementById('root')).render(<Ledger products={products} />));
