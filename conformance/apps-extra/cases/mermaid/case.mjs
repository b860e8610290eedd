// Mermaid, split into lazy chunks: a flowchart from the page's markup, then a sequence diagram from a form.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'], format: 'esm' }),
  mustLoad: ['Drew 4 steps'],
  steps: [{ type: 'textarea', text: 'sequenceDiagram\n  Ada->>Shop: Order a kettle\n  Shop-->>Ada: Ships on Monday' }, { click: 'form button' }],
  mustAfter: ['Drew a sequence diagram', 'Ships on Monday'],
};
