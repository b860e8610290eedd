import * as monaco from 'monaco-editor';

self.MonacoEnvironment = { getWorker: () => new Worker('/worker.js') };
const editor = monaco.editor.create(document.getElementById('editor'), {
  value: 'SELECT *\nFROM harbours;', language: 'sql', ariaLabel: 'Query', minimap: { enabled: false },
});
document.getElementById('run').onclick = () => {
  document.getElementById('ran').textContent = `Ran ${encodeURI(editor.getValue())}.`;
};
