import { createEmptyHistoryState, registerHistory } from '@lexical/history';
import { $createQuoteNode, HeadingNode, QuoteNode, registerRichText } from '@lexical/rich-text';
import { $setBlocksType } from '@lexical/selection';
import { $createParagraphNode, $createTextNode, $getRoot, $getSelection, createEditor } from 'lexical';

const byId = (id) => document.getElementById(id);
const editor = createEditor({ namespace: 'messages', nodes: [HeadingNode, QuoteNode], onError(error) { throw error; } });
editor.setRootElement(byId('editor'));
registerRichText(editor);
registerHistory(editor, createEmptyHistoryState(), 300);
editor.registerTextContentListener((text) => { byId('count').textContent = `${text.length} characters`; });
editor.update(() => { $getRoot().append($createParagraphNode().append($createTextNode('Dear shopkeeper,'))); });

byId('quote').addEventListener('click', () => editor.update(() => $setBlocksType($getSelection(), $createQuoteNode)));
byId('send').addEventListener('click', () => editor.update(() => {
  const item = byId('thread').appendChild(document.createElement('li'));
  item.textContent = $getRoot().getChildren().map((block) => `Sent ${block.getType()}: ${block.getTextContent()}`).join(' ');
  $getRoot().clear().append($createParagraphNode());
}));
