import { javascript } from '@codemirror/lang-javascript';
import { basicSetup, EditorView } from 'codemirror';

const view = new EditorView({
  doc: 'SELECT *\nFROM harbours;',
  extensions: [basicSetup, javascript(), EditorView.contentAttributes.of({ 'aria-label': 'Query' })],
  parent: document.getElementById('editor'),
});
document.getElementById('run').onclick = () => {
  document.getElementById('ran').textContent = `Ran ${encodeURI(view.state.doc.toString())}.`;
};
