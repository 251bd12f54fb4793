import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';

const site = new URL('../target/playground/', import.meta.url);
const types = { '.css': 'text/css', '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };
const server = createServer((request, response) => {
  const name = request.url.slice(1);
  if (!readdirSync(site).includes(name)) return response.writeHead(404).end();
  response.writeHead(200, { 'content-type': types[extname(name)] ?? 'text/plain' }).end(readFileSync(new URL(name, site)));
}).listen(0, '127.0.0.1');
await once(server, 'listening');

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim(),
});
const page = await browser.newPage();
const crashes = [];
page.on('pageerror', error => crashes.push(error));
await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
await page.waitForSelector('#source:enabled');

after(async () => {
  await browser.close();
  server.close();
  assert.deepEqual(crashes, []);
});

const texts = selector => page.locator(selector).allTextContents();
const paste = text => page.locator('#source').evaluate((area, value) => {
  area.value = value;
  area.dispatchEvent(new Event('input'));
}, text);

test('opens on the highlighted example', async () => {
  assert.equal(await page.textContent('#status'), 'No syntax errors');
  assert.equal(await page.textContent('#highlighted'), readFileSync(new URL('kernels.mlir', site), 'utf8'));
  assert.ok((await texts('#highlighted .function.call')).includes('linalg.generic'));
});

test('typing updates the colours and the tree, whose rows select their text', async () => {
  await paste('// é😀\n');
  await page.locator('#source').press('Control+End');
  await page.keyboard.type('%c = arith.addi %a, %b : i32');
  assert.deepEqual(await texts('#highlighted .type'), ['i32']);
  await page.getByRole('button', { name: 'rhs: value_use' }).click();
  const selected = await page.locator('#source').evaluate(area => area.value.slice(area.selectionStart, area.selectionEnd));
  assert.equal(selected, '%b');
});

test('lists errors until they are mended', async () => {
  await paste('module {\n  %c = arith.addi %a %b : i32\n}');
  assert.equal(await page.textContent('#status'), '1 syntax error');
  assert.match((await texts('#errors li'))[0], /^2:\d+ (missing|cannot parse) \S/);
  await paste('module {\n  %c = arith.addi %a, %b : i32\n}');
  assert.deepEqual(await texts('#errors li'), []);
});

test('marks the place of a missing token', async () => {
  await paste('t.op [%a\nreturn');
  assert.deepEqual(await texts('#errors li'), ['1:9 missing ]']);
  assert.deepEqual(await texts('#highlighted .error'), ['a']);
});

test('pasted markup stays text', async () => {
  const markup = '<img src=x onerror="document.title=1"></pre></textarea><script>document.title=1</script>&amp;';
  const text = `${markup}\n// ${markup}\nt.op "<b>"`;
  await paste(text);
  assert.equal(await page.textContent('#highlighted'), text);
  assert.notEqual((await texts('#errors li')).length, 0);
  assert.equal(await page.locator('main :is(img, script, b)').count(), 0);
  assert.equal(await page.title(), 'MLIR playground');
});

test('CRLF and a byte order mark make no error', async () => {
  await paste('\uFEFFt.a\r\nt.b\r\n');
  assert.equal(await page.textContent('#status'), 'No syntax errors');
  assert.deepEqual(await texts('#highlighted .function'), ['t.a', 't.b']);
});

test('deep nesting is shown in part, and too much text is refused and kept', async () => {
  await paste(`#a = ${'['.repeat(5000)}${']'.repeat(5000)}`);
  assert.deepEqual(await texts('#tree p'), ['Only the first 3000 nodes are shown.']);
  const long = `// ${'x'.repeat(200_000)}`;
  await paste(long);
  assert.match(await page.textContent('#status'), /limit is 200,000/);
  assert.equal(await page.inputValue('#source'), long);
});
