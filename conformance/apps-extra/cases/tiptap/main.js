import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';

const showHtml = ({ editor }) => { document.getElementById('html').textContent = editor.getHTML(); };
const editor = new Editor({
  element: document.getElementById('editor'), extensions: [StarterKit], onCreate: showHtml, onUpdate: showHtml,
  content: '<p>A kettle of <i>hammered</i> copper.</p>',
});

const commands = { all: (chain) => chain.selectAll(), bold: (chain) => chain.toggleBold(), list: (chain) => chain.toggleBulletList() };
for (const [id, command] of Object.entries(commands)) {
  document.getElementById(id).addEventListener('click', () => command(editor.chain().focus()).run());
}
