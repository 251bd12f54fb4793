/** @file Times a key in the playground, and prints a Markdown table. Run it after `playground/build`. */

import { browser, functions, origin, pasteInto } from './browser.js';

const KEYS = 21;

/** Runs in the page. The milliseconds from the next key to the frame that shows it, and to fresh problems. */
function timeNextKey() {
  const status = /** @type {HTMLElement} */ (document.getElementById('status'));
  const before = status.textContent;
  /** @type {Promise<number[]>} */
  const times = new Promise(resolve => addEventListener('keydown', ({ timeStamp }) => {
    const since = () => performance.now() - timeStamp;
    const drawn = new Promise(done => requestAnimationFrame(() => setTimeout(() => done(since()))));
    const checked = new Promise(done => new MutationObserver((_, observer) => {
      if (status.textContent === before) return;
      observer.disconnect();
      done(since());
    }).observe(status, { childList: true }));
    resolve(Promise.all([drawn, checked]));
  }, { once: true, capture: true }));
  return { times };
}

console.log('| Lines | To the key on screen | To fresh problems |\n| --: | --: | --: |');
for (const lines of [300, 4000, 40_000]) {
  const page = await browser.newPage();
  await page.goto(`${origin}/index.html`);
  await page.waitForSelector('[role=treeitem]');
  await pasteInto(page, functions(lines / 4));
  await page.locator('.cm-line').getByText('%b', { exact: true }).last().click();
  await page.keyboard.press('End');
  /** @type {number[][]} */
  const samples = [];
  for (let key = 0; key < KEYS; key++) {
    await page.waitForTimeout(500);
    const pending = await page.evaluateHandle(timeNextKey);
    await page.keyboard.press(key % 2 === 0 ? '8' : 'Backspace');
    samples.push(await pending.evaluate(({ times }) => times));
  }
  const medians = [0, 1].map(at => samples.map(times => times[at]).sort((a, b) => a - b)[KEYS >> 1]);
  console.log(`| ${lines.toLocaleString('en')} | ${medians.map(time => `${time.toFixed(0)} ms`).join(' | ')} |`);
  await page.close();
}
await browser.close();
