import "./double.js";
addEventListener("message", ({ ports }) => ports[0].postMessage(double(4)));
