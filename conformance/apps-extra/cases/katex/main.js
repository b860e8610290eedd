import DOMPurify from 'dompurify';
import hljs from 'highlight.js/lib/common';
import renderMathInElement from 'katex/contrib/auto-render';

const source = document.querySelector('textarea');
const preview = document.getElementById('preview');

function render() {
  preview.innerHTML = DOMPurify.sanitize(source.value, { ALLOWED_TAGS: ['h2', 'p', 'pre', 'code'], ALLOWED_ATTR: ['class'] });
  const removed = DOMPurify.removed.map((r) => r.attribute?.name ?? r.element.localName).filter((name) => name !== 'body');
  const blocks = [...preview.querySelectorAll('pre code')];
  for (const block of blocks) hljs.highlightElement(block);
  renderMathInElement(preview);
  document.getElementById('report').textContent = `${preview.querySelectorAll('.katex').length} formulas, ` +
    `code in ${blocks.map((block) => block.result.language).join(', ')}, removed: ${removed.join(', ')}`;
}

source.addEventListener('input', render);
render();
