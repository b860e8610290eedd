import { DndContext, PointerSensor, closestCenter, useSensor, useSensors } from '@dnd-kit/core';
import { SortableContext, arrayMove, useSortable } from '@dnd-kit/sortable';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import Sortable from 'sortablejs';

const report = (list) => () => $(`#${list}-order`).text(`${list}: ${$(`#${list} li`).get().map((item) => item.textContent)}`);
Sortable.create(document.getElementById('native'), { animation: 150, onEnd: report('native') });
$('#mouse').sortable({ stop: report('mouse') });

function Job({ id }) {
  const { listeners, setNodeRef, transform } = useSortable({ id });
  const style = { transform: transform && `translate(${transform.x}px, ${transform.y}px)` };
  return <li id={`kit-${id.toLowerCase()}`} ref={setNodeRef} style={style} {...listeners}>{id}</li>;
}

function Jobs() {
  const [jobs, setJobs] = useState(['Scrape', 'Prime', 'Paint', 'Launch']);
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 8 } }));
  const move = ({ active, over }) => setJobs(arrayMove(jobs, jobs.indexOf(active.id), jobs.indexOf(over.id)));
  return (
    <DndContext sensors={sensors} collisionDetection={closestCenter} onDragEnd={move}>
      <ul><SortableContext items={jobs}>{jobs.map((id) => <Job key={id} id={id} />)}</SortableContext></ul>
      <p>kit: {jobs.join()}</p>
    </DndContext>
  );
}

createRoot(document.getElementById('root')).render(<Jobs />);
