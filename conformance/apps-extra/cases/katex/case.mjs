// A live preview: DOMPurify cleans the note, highlight.js colours its code, KaTeX sets its formulas.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'] }),
  mustLoad: ['2 formulas, code in python, removed: align'],
  steps: [{
    type: 'textarea',
    text: '<p style="color: red">Mean price \\(\\bar{p} = \\frac{1}{n}\\sum_{i=1}^{n} p_i\\)</p><blink>Draft</blink><pre><code class="language-sql">SELECT avg(price) FROM products;</code></pre>',
  }],
  mustAfter: ['∑', '1 formulas, code in sql, removed: style, blink'],
};
