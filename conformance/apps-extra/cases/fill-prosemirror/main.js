import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';

const editor = new Editor({
  element: document.getElementById('editor'),
  extensions: [StarterKit],
  content: '<p>Open <strong>daily</strong></p><p>from May</p>',
  editorProps: { attributes: { 'aria-label': 'Notice' } },
});
function save() {
  const lines = editor.getText().trim().split(/\n+/);
  document.getElementById('saved').textContent = `Holds ${lines.join('|')}.`;
}
document.getElementById('save').onclick = save;
save();
