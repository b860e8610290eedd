// Writes small modules. Every number here is below 128, and so one byte.

var [I32, I64, EXTERNREF] = [0x7f, 0x7e, 0x6f];
var [FUNCTION, TABLE, MEMORY, GLOBAL] = [0, 1, 2, 3];

var vector = (items) => [items.length, ...items.flat()];
var text = (name) => vector([...name].map((letter) => letter.charCodeAt(0)));
var signature = (parameters, results) => [0x60, ...vector(parameters), ...vector(results)];
var imported = (name, ...description) => [...text("env"), ...text(name), ...description];
var exported = (name, kind, index) => [...text(name), kind, index];
var body = (...instructions) => vector([0, ...instructions, 0x0b]);

function assemble({ types, imports, functions, memories, exports, start, code }) {
  const contents = [, types, imports, functions, , memories, , exports, start, , code];
  const section = (items, id) => (items === undefined ? [] : [id, ...vector(id === 8 ? [items] : vector(items))]);
  return new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, ...contents.flatMap(section)]);
}

var instantiate = (module, env) => new WebAssembly.Instance(new WebAssembly.Module(assemble(module)), { env }).exports;
