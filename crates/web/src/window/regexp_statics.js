// The legacy properties of RegExp that describe the last match.
// https://github.com/tc39/proposal-regexp-legacy-features
(function () {
  "use strict";
  const { apply, defineProperty } = Reflect;
  const exec = RegExp.prototype.exec;
  let last = Object.assign([""], { index: 0, input: "" });

  // Every method that matches goes through exec.
  RegExp.prototype.exec = function (text) {
    const match = apply(exec, this, [text]);
    if (match) last = match;
    return match;
  };

  const define = (names, get) => {
    for (const name of names) defineProperty(RegExp, name, { get, set() {}, configurable: true });
  };
  for (let group = 1; group <= 9; group++) define([`$${group}`], () => last[group] ?? "");
  define(["input", "$_"], () => last.input);
  define(["lastMatch", "$&"], () => last[0]);
  define(["lastParen", "$+"], () => (last.length > 1 && last[last.length - 1]) || "");
  define(["leftContext", "$`"], () => last.input.slice(0, last.index));
  define(["rightContext", "$'"], () => last.input.slice(last.index + last[0].length));
});
