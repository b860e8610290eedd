importScripts("double.js");
onmessage = async ({ data }) => {
  const { method } = await (await fetch("/echo")).json();
  postMessage([double(data), name, method, typeof document, location.pathname.split("/").pop()]);
};
