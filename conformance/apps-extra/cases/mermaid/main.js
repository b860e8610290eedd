import mermaid from 'mermaid';

mermaid.initialize({ startOnLoad: false });
await mermaid.run();
document.getElementById('status').textContent = `Drew ${document.querySelectorAll('.mermaid .node').length} steps`;

document.querySelector('form').addEventListener('submit', async (event) => {
  event.preventDefault();
  const { svg, diagramType } = await mermaid.render('sketch', event.target.elements.source.value);
  document.getElementById('drawing').innerHTML = svg;
  document.getElementById('status').textContent = `Drew a ${diagramType} diagram`;
});
