/** @file Runs crates/web off the main thread. Each message gets one reply, in order. */

/** @typedef {{ memory: WebAssembly.Memory, reserve(length: number): number, answer(): number, reply_length(): number }} Exports */

const loading = fetch('engine.wasm').then(async response => {
  if (!response.ok) throw new Error(`engine.wasm: ${response.status}`);
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer());
  return /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
});

/** Half a pair of surrogates is no character, and Rust would refuse it. */
const wellFormed = (/** @type {string} */ _key, /** @type {unknown} */ value) =>
  (typeof value === 'string' ? value.toWellFormed() : value);

addEventListener('message', async ({ data }) => {
  try {
    const engine = await loading;
    const request = new TextEncoder().encode(JSON.stringify(data, wellFormed));
    const input = engine.reserve(request.length) >>> 0;
    new Uint8Array(engine.memory.buffer, input).set(request);
    const output = engine.answer() >>> 0;
    postMessage(JSON.parse(new TextDecoder().decode(new Uint8Array(engine.memory.buffer, output, engine.reply_length()))));
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
