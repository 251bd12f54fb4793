// Installs the extension in code-server, which is VS Code in a browser, and drives that in Chromium.
// With PICTURE set to a path, it saves the README's picture there.

import { execFileSync, execSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../../', import.meta.url));
const { chromium } = createRequire(join(root, 'playground/'))('playwright-core');
const home = mkdtempSync(join(tmpdir(), 'vscode'));
const project = join(home, 'pond');
const env = { ...process.env, XDG_DATA_HOME: join(home, 'data'), XDG_CONFIG_HOME: join(home, 'config'), CODE: 'code-server' };

cpSync(join(root, 'examples/pond'), project, { recursive: true });
writeFileSync(join(project, 'mlir-syntax.toml'), 'dialects = ["Pond.td"]\nincludes = ["include"]\n');
const example = readFileSync(join(root, 'playground/site/example.mlir'), 'utf8').replace(/.*\n/, '');
writeFileSync(join(project, 'lake.mlir'), example.replace('pour %spill', 'pour %spil'));
const settings = JSON.stringify({
  'mlir-syntax.path': join(root, 'target/release/mlir-syntax'),
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'telemetry.telemetryLevel': 'off',
  'workbench.activityBar.location': 'hidden',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
});
// A remote window takes a path only from the machine's settings, and its own looks only from the user's.
for (const folder of ['User', 'Machine'].map(name => join(home, 'data/code-server', name))) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'settings.json'), settings);
}
execFileSync(join(root, 'editors/install'), ['vscode'], { env });

const flags = ['--auth=none', '--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
const server = spawn('code-server', flags, { env: { ...env, EXTENSIONS_GALLERY: '{}' }, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
let address;
for await (const line of createInterface(server.stdout)) {
  if ((address = /listening on (http\S+)/.exec(line)?.[1])) break;
}
server.stdout.resume();

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim(),
});
after(async () => {
  await browser.close();
  process.kill(-server.pid, 'SIGKILL');
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

test('VS Code colours, reports, hovers, mends and jumps', async () => {
  const page = await browser.newPage({ viewport: { width: 1000, height: 720 }, deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(120_000);
  await page.route(url => url.hostname !== '127.0.0.1', route => route.abort());
  const word = (line, text) => page.locator('.view-line', { hasText: line }).getByText(text).first();
  // A redraw can swallow a hover or a menu, so a user would try again.
  async function until(selector, hasText, action) {
    for (let tries = 20; ; tries--) {
      await action();
      try {
        return await page.locator(selector, { hasText }).first().waitFor({ timeout: 5000 });
      } catch (error) {
        if (tries === 0) throw error;
        await page.keyboard.press('Escape');
      }
    }
  }
  await page.goto(`${address}?folder=${project}`);
  await until('.view-line', 'scf.for', () => page.getByRole('treeitem', { name: 'lake.mlir' }).dblclick());
  await page.locator('.squiggly-error').waitFor({ state: 'attached' });
  await page.locator('.view-line', { hasText: '%i: index = %c0' }).waitFor();
  // Only the TextMate grammar gives a builtin type a span of its own.
  await page.locator('.view-line', { hasText: 'arith.mulf' }).getByText('f32', { exact: true }).waitFor();

  await page.keyboard.press('Control+b');
  await until('.markers-panel', '%spil', () => page.keyboard.press('Control+Shift+m'));
  await until('.monaco-hover', 'Reads one cell of a tank', async () => {
    await page.mouse.move(0, 0);
    await word('pond.load', 'pond.load').hover();
  });
  if (process.env.PICTURE) await page.screenshot({ path: process.env.PICTURE, clip: { x: 0, y: 35, width: 1000, height: 515 } });

  await page.keyboard.press('Control+j');
  await page.mouse.move(0, 0);
  await until('.action-widget', 'Change to `%spill`', async () => {
    await word('pond.pour', '%spil').click();
    await page.keyboard.press('Control+.');
  });
  await page.keyboard.press('Enter');
  await page.locator('.squiggly-error').waitFor({ state: 'detached' });
  await until('.tab.active', 'Pond.td', async () => {
    await word('pond.pour', 'pond.pour').click();
    await page.keyboard.press('F12');
  });
});
