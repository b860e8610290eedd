// Text to and from bytes, for other libraries. `decodeText(bytes, label)` lets a byte order mark win.

export const { decodeText, decodeUtf8, encodeUtf8 } = import.meta;
