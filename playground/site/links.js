/** @file The texts in links. */

/** @import { Texts } from './replies.js' */

const PREFIX = '#text=';
/** A small link may unpack to any size. */
const MAX_UNPACKED = 8_000_000;
/** Chromium drops a longer address. */
const MAX_LINK = 2_000_000;

/**
 * Throws if `value` has no texts.
 *
 * @param {Record<string, unknown>} value
 * @returns {Texts}
 */
export function textsIn({ mlir, tablegen }) {
  if (typeof mlir !== 'string' || typeof tablegen !== 'string') throw new Error('it holds no texts');
  return { mlir, tablegen };
}

/**
 * The part of a link after its path, which a browser sends to no server. There is none if it would be too long.
 *
 * @param {Texts} texts
 */
export async function packed(texts) {
  const plain = new Blob([JSON.stringify(texts)]);
  const bytes = await new Response(plain.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), byte => String.fromCharCode(byte)).join(''));
  if (plain.size > MAX_UNPACKED || base64.length > MAX_LINK) return undefined;
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/**
 * Throws if the link is damaged.
 *
 * @param {string} hash
 */
export async function unpacked(hash) {
  if (!hash.startsWith(PREFIX)) return undefined;
  const binary = atob(hash.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/'));
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_UNPACKED) throw new Error('it is too large');
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([Uint8Array.from(binary, byte => byte.charCodeAt(0))]).stream();
  return textsIn(await new Response(stream.pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit)).json());
}
