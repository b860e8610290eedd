// https://w3c.github.io/FileAPI/#FileReaderSync

import { asArrayBuffer, asBinaryString, asDataUrl, asText } from "./reader.js";

export class FileReaderSync {
  readAsArrayBuffer(blob) {
    return asArrayBuffer(blob);
  }

  readAsBinaryString(blob) {
    return asBinaryString(blob);
  }

  readAsText(blob, encoding = undefined) {
    return asText(blob, encoding);
  }

  readAsDataURL(blob) {
    return asDataUrl(blob);
  }
}
