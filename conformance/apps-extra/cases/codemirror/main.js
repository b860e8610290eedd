import { isolateHistory, toggleComment, undo } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { syntaxTree } from '@codemirror/language';
import { basicSetup, EditorView } from 'codemirror';

function showStatus(state) {
  const constants = syntaxTree(state).topNode.getChildren('VariableDeclaration').length;
  document.getElementById('status').textContent = `${state.doc.lines} lines, ${constants} constants`;
}

const view = new EditorView({
  doc: 'const threshold = 100;\nfunction shipping(total) {\n  return total > threshold ? 0 : 7;\n}',
  extensions: [basicSetup, javascript(), EditorView.updateListener.of((update) => showStatus(update.state))],
  parent: document.getElementById('editor'),
});
showStatus(view.state);

function addRule() {
  const { length, lines } = view.state.doc;
  const insert = `\nconst rebate${lines + 1} = 0.05;`;
  view.dispatch({
    changes: { from: length, insert }, selection: { anchor: length + insert.length },
    annotations: isolateHistory.of('full'), scrollIntoView: true,
  });
}

for (const [id, command] of Object.entries({ add: addRule, comment: toggleComment, undo })) {
  document.getElementById(id).addEventListener('click', () => {
    command(view);
    view.focus();
  });
}
