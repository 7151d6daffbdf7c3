// Unpacks what a page carries: base64, and inside that xz. Browsers undo gzip by themselves, but it would make every
// page over 100 KB bigger.

import xz from "xz-decompress";

/** @param {string} base64 */
export function fromBase64(base64) {
  return Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
}

/** @param {string} base64 */
export function unpack(base64) {
  return new Response(new xz.XzReadableStream(new Blob([fromBase64(base64)]).stream()));
}
