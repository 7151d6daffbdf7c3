// Unpacks what a page carries: base 85, and inside that xz. Browsers undo base64 and gzip by themselves, but those
// would make every page over 100 KB bigger.

import xz from "xz-decompress";

/** Those of src/convert/export/page/payload.rs. */
const DIGITS = "!#$%()*+,-./0123456789:;=?@ABCDEFGHIJKLMNOPQRSTUVWXYZ]^_abcdefghijklmnopqrstuvwxyz|}~";

/** @param {string} base85 */
export function unpack(base85) {
  const bytes = new DataView(new ArrayBuffer((base85.length / 5) * 4));
  for (let index = 0; index * 5 < base85.length; index++) {
    let word = 0;
    for (const digit of base85.slice(index * 5, index * 5 + 5)) word = word * 85 + DIGITS.indexOf(digit);
    bytes.setUint32(index * 4, word);
  }
  return decompress(bytes);
}

/** @param {BlobPart} bytes */
export function decompress(bytes) {
  return new Response(new xz.XzReadableStream(new Blob([bytes]).stream()));
}
