// `FormData` to and from the bytes of a body: https://fetch.spec.whatwg.org/#dom-body-formdata

import { decodeText, decodeUtf8 } from "../encoding/text.js";
import { builtin } from "../idl/idl.js";
import { createFile } from "./blob.js";
import { createFormData } from "./form_data.js";

/** `{ bytes, type }`, by the encoder that submits forms. */
export const { encodeEntries: encodeMultipart } = import.meta;

export function decodeForm(bytes, type) {
  if (/^application\/x-www-form-urlencoded/i.test(type)) {
    const query = new (builtin("TextDecoder"))("utf-8", { ignoreBOM: true }).decode(bytes);
    return createFormData([...new (builtin("URLSearchParams"))(`?${query}`)]);
  }
  const [, boundary] = /^multipart\/form-data\s*;.*?boundary="?([^";]+)/i.exec(type) ?? [];
  // In this encoding, each byte is one character.
  const text = decodeText(bytes, "windows-1252");
  const [preamble, ...parts] = `\r\n${text}`.split(`\r\n--${boundary}`);
  if (!boundary || !parts.pop()?.startsWith("--")) throw new TypeError("The body is not valid form data.");
  let offset = preamble.length + boundary.length + 2;
  const entries = parts.map((part) => {
    const content = bytes.subarray(offset, offset + part.length);
    offset += part.length + boundary.length + 4;
    return decodePart(content, part.indexOf("\r\n\r\n"));
  });
  return createFormData(entries);
}

function decodePart(bytes, headEnd) {
  const head = decodeUtf8(bytes.subarray(0, Math.max(headEnd, 0)));
  const parameter = (name) =>
    new RegExp(`;\\s*${name}="([^"]*)"`, "i").exec(head)?.[1].replace(/%(22|0D|0A)/g, decodeURIComponent);
  const [name, fileName, content] = [parameter("name"), parameter("filename"), bytes.subarray(headEnd + 4)];
  if (name === undefined) throw new TypeError("A part of the form data has no name.");
  if (fileName === undefined) return [name, decodeUtf8(content)];
  return [name, createFile(content, fileName, /^content-type:\s*(.*)/im.exec(head)?.[1] ?? "text/plain")];
}
