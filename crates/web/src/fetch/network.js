// The native side of `fetch`, `XMLHttpRequest` and `EventSource`; see network.rs.

export const {
  abortRequest,
  isForbiddenHeader,
  isSafelistedHeader,
  resolveUrl,
  sendRequest,
  sendRequestAndWait,
} = import.meta;
