/** @file The built site on a local port, and a headless Chromium. */

import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { chromium } from 'playwright-core';

const site = new URL('../target/playground/', import.meta.url);
/** @type {Record<string, string>} */
const types = { '.css': 'text/css', '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };
const server = createServer((request, response) => {
  const name = request.url?.slice(1) ?? '';
  if (!readdirSync(site).includes(name)) return response.writeHead(404).end();
  response.writeHead(200, { 'content-type': types[extname(name)] ?? 'text/plain' }).end(readFileSync(new URL(name, site)));
}).listen(0, '127.0.0.1').unref();
await once(server, 'listening');

export const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim(),
});

/**
 * Puts `text` in place of all that the editor in view holds.
 *
 * @param {import('playwright-core').Page} page
 * @param {string} text
 */
export async function pasteInto(page, text) {
  const editor = page.locator('.cm-content:visible');
  await editor.press('Control+a');
  await editor.evaluate((element, value) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', value);
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);
}

/**
 * Four lines each.
 *
 * @param {number} count
 */
export const functions = count => Array.from({ length: count }, (_, at) =>
  `func.func @f${at}(%a: i32) -> i32 {\n  %b = arith.addi %a, %a : i32\n  return %b : i32\n}`).join('\n');
