// Lexical: takes typing through beforeinput, tracks the selection, changes the block's type.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'] }),
  mustLoad: ['Dear shopkeeper,', '16 characters'],
  steps: [{ type: '#editor', text: 'Is the anvil in stock?' }, { click: '#quote' }, { click: '#send' }],
  mustAfter: ['Sent quote: Is the anvil in stock?', 'stock? 0 characters'],
};
