import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, beforeEach, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { browser, functions, origin, pasteInto } from './browser.js';

const root = new URL('../', import.meta.url);
const command = fileURLToPath(new URL('target/release/mlir-syntax', root));
let page, faults;

async function visit(address = `${origin}/index.html`, options = {}) {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  context.on('weberror', error => faults.push(error.error()));
  context.on('request', request => request.url().startsWith(origin) || faults.push(request.url()));
  page = await context.newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(address);
  await page.waitForSelector('[role=treeitem]');
}

beforeEach(() => {
  faults = [];
  return visit();
});
afterEach(async () => {
  await Promise.all(browser.contexts().map(context => context.close()));
  assert.deepEqual(faults, []);
});
after(() => browser.close());

const texts = selector => page.locator(selector).allTextContents();
const source = () => page.locator('.cm-content:visible');
const lines = () => texts('.cm-line:visible');
const selectedRow = () => texts('[role=treeitem][aria-selected=true] > :is(.line, .kind, .quote)');
const problems = () => texts('#problems .problem');
const status = () => page.textContent('#status');
const press = name => page.getByRole('button', { name, exact: true }).click();
const tab = name => page.getByRole('tab', { name }).click();

/** The engine answers from another thread. */
async function eventually(read, expected) {
  for (const deadline = Date.now() + 60_000; ; await page.waitForTimeout(20)) {
    try {
      return expected instanceof RegExp ? assert.match(String(await read()), expected) : assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const paste = text => pasteInto(page, text);
const word = (line, text) => page.locator('.cm-line:visible', { hasText: line }).getByText(text, { exact: true }).first();

test('opens on the coloured example, which has no problem in either tab', async () => {
  await eventually(status, 'None');
  await eventually(() => texts('.cm-line .function.call'), /pond\.load/);
  assert.ok((await texts('.cm-lineNumbers .cm-gutterElement')).includes('12'));
  await tab('Dialect.td');
  await eventually(() => texts('.cm-line:visible .keyword'), /def/);
  await eventually(() => texts('[role=treeitem] .kind'), /include/);
  assert.equal(await status(), 'None');
});

test('says what check says', async () => {
  for (const text of [
    'module {\n  %c = arith.constant 0.5 : f32\n  %d = arith.mulf %c %c : f32\n}',
    't.a "é😀 open\nt.b\nt.c "closed"',
    '// é😀\nfunc.func @f(%é: f32) {\n}',
    'func.func @f(%x: f32) -> i32 {\n  t.a "😀" %y\n  return %x : i32\n}',
  ]) {
    const { stdout } = spawnSync(command, ['check', '--json', '-'], { input: text, encoding: 'utf8', cwd: tmpdir() });
    const said = stdout.trim().split('\n').map(line => JSON.parse(line))
      .map(it => `${it.line}:${it.column} ${it.severity}[${it.code}]: ${it.message}`);
    await paste(text);
    await eventually(problems, said);
  }
});

test('hover gives a type, and a fix mends a name', async () => {
  await word('pond.pour', '%spill').hover();
  await eventually(() => texts('.hover pre'), /^%spill : f32,/);
  await paste('%count = t.one\nt.use %cuont');
  await page.locator('.cm-lintRange-error').hover();
  await page.locator('.cm-tooltip').getByRole('button', { name: 'Change to `%count`' }).click();
  await eventually(lines, ['%count = t.one', 't.use %count']);
});

test('goes to a definition, also in the other tab', async () => {
  await word('func.call', '@level').click({ modifiers: ['Control'] });
  await eventually(selectedRow, ['4', 'symbol_name', '@level']);
  await word('pond.pour', 'pond.pour').click();
  await page.keyboard.press('F12');
  await eventually(() => texts('.node:visible'), ['Pond_PourOp']);
});

test('completes an operation from its format', async () => {
  await paste('// a\n');
  await page.keyboard.type('pond.po');
  await page.getByRole('option', { name: 'pond.pour' }).click();
  await eventually(lines, ['// a', 'pond.pour %amount into %tank[%indices] : type']);
});

test('formats, and undoes that in one step', async () => {
  await paste('module {\n%a  =  t.op "é😀" ,%b\n}\n');
  await press('Format');
  await eventually(lines, ['module {', '  %a = t.op "é😀", %b', '}', '']);
  await source().press('Control+z');
  assert.equal((await lines())[1], '%a  =  t.op "é😀" ,%b');
});

const TOY = `include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Toy : Dialect { let name = "toy"; let cppNamespace = "::toy"; let useDefaultTypePrinterParser = 1; }
def Ball : TypeDef<Toy, "Ball"> { let mnemonic = "ball"; }
def Mul : Op<Toy, "mul", [Pure, SameOperandsAndResultType]> {
  let arguments = (ins F64Tensor:$lhs, F64Tensor:$rhs, OptionalAttr<I32Attr>:$times);
  let results = (outs F64Tensor:$product);
  let assemblyFormat = "$lhs \`,\` $rhs attr-dict \`:\` type($product)";
  let hasVerifier = 1;
}
def Kick : Op<Toy, "kick"> { let arguments = (ins Ball:$ball); let assemblyFormat = "$ball attr-dict \`:\` type($ball)"; }`;

test('understands a dialect of the visitor\'s own', async () => {
  await tab('Dialect.td');
  await paste(TOY);
  await tab('input.mlir');
  await paste(`func.func @f(%a: tensor<2xf64>, %b: tensor<2xi8>, %c: !toy.ball) {
    %x = toy.mul %a, %a {times = 2 : i32} : tensor<2xf64>\n%y = toy.mul %b, %b : tensor<2xi8>\ntoy.kick %c : !toy.ball\nreturn\n}`);
  await eventually(problems, ['3:23 error[constraint]: `lhs` of `toy.mul` must be tensor of f64, found `tensor<2xi8>`']);
  await tab('Dialect.td');
  await paste(`include "mine/Base.td"\n${TOY}`);
  await eventually(problems, /^1:\d+ .*mine\/Base\.td/);
  await tab('input.mlir');
  await eventually(status, 'Checked only in part: 1 problem');

  const folder = mkdtempSync(join(tmpdir(), 'playground'));
  mkdirSync(join(folder, 'include/mine'), { recursive: true });
  writeFileSync(join(folder, 'include/mine/Base.td'), 'class Mine;');
  await page.setInputFiles('#includes', folder);
  await eventually(status, '1 problem');
  rmSync(folder, { recursive: true });

  await page.reload();
  await eventually(status, '1 problem');
  await tab('Dialect.td');
  await press('Forget includes');
  await eventually(problems, /^1:\d+ .*mine\/Base\.td/);
  await page.reload();
  await eventually(status, 'Checked only in part: 1 problem');
});

/** CIRCT's include folder. */
const circt = process.env.CIRCT_DIALECTS;

test('takes a real dialect, and says what it lacks', { skip: !circt && 'CIRCT_DIALECTS is not set' }, async () => {
  const joined = ['CombDialect', 'Combinational'].map(name => readFileSync(join(circt, `circt/Dialect/Comb/${name}.td`), 'utf8'));
  const gaps = () => page.textContent('#gaps');
  const module = line => `func.func @f(%c: i1, %a: i8) {\n${line}\nreturn\n}`;
  await tab('Dialect.td');
  await paste(joined.join('\n'));
  await eventually(problems, /warning.*cannot find/);
  assert.doesNotMatch(String(await problems()), /error\[/);
  await tab('input.mlir');
  await paste(module('%x = comb.add %a, %a : i8\n%y = comb.mux %c, %x, %a : i8'));
  await eventually(status, 'Checked only in part: 0 problems');
  assert.match(await gaps(), /Includes not found: .*circt\/Dialect\/HW\/HWTypes\.td.*Press “Includes…”.*Names not known: .*HWIntegerType/);
  await paste(module('%x = comb.mux %c, %a : i8'));
  await eventually(problems, ['2:22 warning[format]: expected `,`, found `:`']);

  for (const folder of [circt, '/usr/lib/llvm-22/include/mlir']) {
    await page.setInputFiles('#includes', folder);
    await eventually(() => page.inputValue('#includes'), '');
  }
  await eventually(status, '1 problem');
  await page.reload();
  await eventually(status, '1 problem');
  assert.ok(await page.isHidden('#gaps'));
});

test('says when joined files are in the wrong order, and formats TableGen', async () => {
  const parts = TOY.split('\n');
  await tab('Dialect.td');
  await paste([...parts.toSpliced(3, 1), parts[3].replace(' : ', ':')].join('\n'));
  await eventually(() => page.textContent('#gaps'), /Used before they are defined: Ball\./);
  await press('Format');
  await eventually(async () => (await lines()).at(-1), parts[3]);
});

test('a click in the text shows its node, and the tree has the usual keys', async () => {
  await word('arith.mulf', '%half').click();
  await eventually(selectedRow, ['17', 'value_use', '%half']);
  const before = await lines();
  const operation = ['17', 'arith_binary', '%spill = arith.mulf %here, %half : f32'];
  for (const [key, row] of [
    ['ArrowUp', ['17', 'value_use', '%here']],
    ['ArrowLeft', operation],
    ['ArrowLeft', operation],
    ['ArrowDown', ['18', 'arith_binary', '%next = arith.addi %i, %c1 : index']],
    ['ArrowUp', operation],
    ['ArrowRight', operation],
    ['ArrowRight', ['17', 'value_def', '%spill']],
  ]) {
    await page.locator('#tree').press(key);
    await eventually(selectedRow, row);
  }
  await eventually(() => texts('.node'), ['%spill']);
  assert.deepEqual(await lines(), before);
});

test('a long file draws only what is in view, and can be searched to its end', async () => {
  await paste(functions(1000));
  await source().press('Control+Home');
  await page.fill('#find', '@f777');
  await eventually(selectedRow, ['3109', 'symbol_name', '@f777']);
  await eventually(() => texts('.cm-line .symbol'), /@f777/);
  await page.locator('#tree').press('End');
  await eventually(selectedRow, ['3999', 'integer_type', 'i32']);
  assert.ok(await page.locator('[role=treeitem]').count() < 100);
  assert.ok(await page.locator('.cm-line').count() < 300);
  await source().press('Control+f');
  await page.keyboard.type('@f500(');
  await page.keyboard.press('Enter');
  await eventually(selectedRow, /^2001,/);
});

test('the text survives a reload, and travels in a link', async () => {
  await paste('t.kept "é😀"');
  await page.reload();
  await eventually(lines, ['t.kept "é😀"']);
  await press('Share');
  await eventually(() => page.textContent('#notice'), 'The link is copied.');
  const link = await page.evaluate(() => navigator.clipboard.readText());

  await visit();
  await paste('t.mine');
  await page.goto('about:blank');
  await page.goto(link);
  await eventually(lines, ['t.kept "é😀"']);
  await page.goto('about:blank');
  await page.goto(link.slice(0, -9));
  await eventually(() => page.textContent('#notice'), /damaged/);
  assert.deepEqual(await lines(), ['t.mine']);
});

/** What the first release stored, and the link that it made of that. */
const FORMAT_1 = {
  stored: '{"mlir":"t.kept \\"é😀\\"","tablegen":"class Kept;"}',
  link: '#text=eJyrVsrNySxSslIq0ctOLShRiFE6vPLD_BkNMUpKOkoliUk5qempeUpWSsk5icXFCt6pBSXWSrUADbQTKQ',
};

async function bothTexts() {
  await tab('Dialect.td');
  const tablegen = await lines();
  await tab('input.mlir');
  return [...await lines(), ...tablegen];
}

async function writeOwnWork() {
  await tab('Dialect.td');
  await paste('class Mine;');
  await tab('input.mlir');
  await paste('t.mine');
  return ['t.mine', 'class Mine;'];
}

/** Opens another tab of the same browser, and gives the former one. */
async function openTab(hash = '') {
  const former = page;
  page = await page.context().newPage();
  await page.goto(`${origin}/index.html${hash}`);
  await page.waitForSelector('[role=treeitem]');
  return former;
}

const storedTexts = () => page.evaluate(() => Object.values(localStorage).map(it => JSON.parse(it).mlir).sort());

test('what the first release stored or shared opens whole', async () => {
  await page.evaluate(json => localStorage.setItem('mlir-playground', json), FORMAT_1.stored);
  await page.reload();
  await eventually(bothTexts, ['t.kept "é😀"', 'class Kept;']);
  await visit(`${origin}/index.html${FORMAT_1.link}`);
  await eventually(bothTexts, ['t.kept "é😀"', 'class Kept;']);
});

test('an edit to a link leaves the visitor\'s own work, and the page leads back to it', async () => {
  const own = await writeOwnWork();
  await page.goto(`${origin}/index.html${FORMAT_1.link}`);
  await page.getByText('This is a copy from a link').waitFor();
  await source().press('Control+z');
  await source().press('End');
  await page.keyboard.type(' 1');
  await page.reload();
  await eventually(bothTexts, ['t.kept "é😀" 1', 'class Kept;']);

  const linkTab = await openTab();
  assert.deepEqual(await bothTexts(), own);
  page = linkTab;
  await press('Back to my text');
  await source().press('Control+z');
  assert.deepEqual(await bothTexts(), own);
  await page.selectOption('#drafts', { index: 1 });
  assert.deepEqual(await lines(), ['t.kept "é😀" 1']);
  page.on('dialog', dialog => dialog.accept());
  await press('Delete');
  assert.deepEqual(await bothTexts(), own);
  assert.deepEqual(await storedTexts(), ['t.mine']);
});

test('two browser tabs each keep their work', async () => {
  await paste('t.first');
  await eventually(storedTexts, ['t.first']);
  const first = await openTab();
  const second = page;
  await paste('t.second');
  await eventually(storedTexts, ['t.first', 't.second']);
  page = first;
  await paste('t.third');
  for (const [browserTab, text] of [[second, 't.second'], [first, 't.third']]) {
    page = browserTab;
    await page.reload();
    await eventually(lines, [text]);
  }
  await openTab();
  await eventually(() => texts('#drafts option'), /^t\.third.*t\.second[^.]*$/);
});

test('one undo takes Example back in both tabs, and a reload does not lose the work either', async () => {
  const own = await writeOwnWork();
  await press('Example');
  const example = await bothTexts();
  await eventually(async () => (await storedTexts()).length, 2);
  await source().press('Control+z');
  assert.deepEqual(await bothTexts(), own);
  await eventually(storedTexts, ['t.mine']);
  await source().press('Control+y');
  assert.deepEqual(await bothTexts(), example);
  await page.reload();
  await page.selectOption('#drafts', { index: 1 });
  assert.deepEqual(await bothTexts(), own);
});

test('Enter ends a line although completions are shown, and Tab takes one', async () => {
  for (const end of ['i32', '%a']) {
    await paste('%a = t.a : i32\n%ab = t.b\n');
    await page.keyboard.type(end === '%a' ? 't.c %a' : 't.c : i32');
    await page.waitForSelector('.cm-tooltip-autocomplete');
    // CodeMirror ignores keys for a moment after the list opens.
    await page.waitForTimeout(200);
    await page.keyboard.press('Enter');
    assert.match((await lines()).join('|'), new RegExp(` ${end}\\|$`));
  }
  await page.keyboard.type('pond.po');
  await page.getByRole('option', { name: 'pond.pour' }).waitFor();
  await page.waitForTimeout(200);
  await page.keyboard.press('Tab');
  await page.keyboard.type('%half');
  assert.equal((await lines())[3], 'pond.pour %half into %tank[%indices] : type');
});

test('keys reach a type and a fix, and the list offers the fix too', async () => {
  const [broken, mended] = ['%cuont', '%count'].map(use => ['%count = arith.constant 1 : i8', `t.use ${use}`]);
  for (const mend of [() => source().press('Control+.'), () => page.locator('#problems .fix').press('Enter')]) {
    await paste(broken.join('\n'));
    await eventually(status, '1 problem');
    await mend();
    await eventually(lines, mended);
    await eventually(status, 'None');
  }
  await source().press('Control+End');
  await page.keyboard.press('Control+k');
  await page.keyboard.press('Control+i');
  await eventually(() => texts('.hover pre'), /^%count : i8/);
  await page.keyboard.press('Escape');
  await eventually(() => texts('.hover'), []);
});

test('a node that is clicked can be copied', async () => {
  await page.locator('[role=treeitem]', { hasText: 'type_alias_definition' }).click();
  await eventually(selectedRow, /type_alias_definition/);
  await page.keyboard.press('Control+c');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), '!tank = memref<8xf32>');
});

test('a nested row of the tree shows its text in a narrow window', async () => {
  for (const width of [360, 760, 900]) {
    await page.setViewportSize({ width, height: 800 });
    await page.fill('#find', '');
    await page.fill('#find', '%spill');
    await eventually(selectedRow, ['17', 'value_def', '%spill']);
    const room = () => page.evaluate(() => {
      const { left, right } = document.querySelector('[role=treeitem][aria-selected=true] .quote').getBoundingClientRect();
      return Math.min(right, innerWidth) - left > 80;
    });
    await eventually(room, true);
  }
});

test('pasted markup stays text', async () => {
  const markup = '<img src=x onerror="document.title=1"></pre><script>document.title=1</script>&amp;';
  const text = `// ${markup}\nfunc.func private @f()\n"t.op"() {a = @f} : () -> ()\n${markup}`;
  await paste(text);
  await eventually(() => texts('[role=treeitem] .quote'), /<img/);
  await word('t.op', '@f').hover();
  await eventually(() => texts('.hover p'), [markup]);
  assert.deepEqual(await lines(), text.split('\n'));
  assert.notEqual((await problems()).length, 0);
  assert.equal(await page.locator('main :is(img[src], script)').count(), 0);
  assert.equal(await page.title(), 'MLIR playground');
});

test('CRLF and a byte order mark make no problem', async () => {
  await paste('\uFEFFt.a\r\nt.b\r\n');
  await eventually(() => texts('.cm-line .function'), ['t.a', 't.b']);
  await eventually(status, 'None');
});

test('past a limit the text is kept, and analysed again once it is within', async () => {
  await paste(`#a = ${'['.repeat(5000)}${']'.repeat(5000)}`);
  await eventually(selectedRow, /^1,array,/);
  await paste(`#a = ${'['.repeat(20_000)}`);
  await eventually(problems, /nests brackets deeper than the limit/);
  await paste('t.op\n'.repeat(200_001));
  await eventually(status, /limit is 1,000,000/);
  await press('Format');
  assert.match(await page.textContent('#notice'), /Not formatted/);
  await paste('t.op %a');
  await eventually(status, '1 problem');
});

test('a page from `highlight --html` fits a phone, and has enough contrast', async () => {
  const file = fileURLToPath(new URL('test/editors/samples/loop.mlir', root));
  for (const colorScheme of ['light', 'dark']) {
    await visit(undefined, { viewport: { width: 360, height: 640 }, isMobile: true, colorScheme });
    await page.goto('about:blank');
    await page.setContent(spawnSync(command, ['highlight', '--html', file], { encoding: 'utf8' }).stdout);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const [paper, ...inks] = await page.locator('body, span').evaluateAll(all => all.map(it => {
      const { color, backgroundColor, opacity } = getComputedStyle(it);
      const [red, green, blue] = (it === document.body ? backgroundColor : color).match(/\d+/g)
        .map(value => ((value / 255 + 0.055) / 1.055) ** 2.4);
      return opacity === '1' ? 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05 : NaN;
    }));
    assert.ok(inks.length > 0 && inks.every(ink => Math.max(ink / paper, paper / ink) >= 4.5));
  }
});

test('on a phone the panes stand one above another', async () => {
  await visit(undefined, { viewport: { width: 360, height: 640 }, isMobile: true });
  const boxes = await Promise.all(['#source', '#faults', '#syntax'].map(pane => page.locator(pane).boundingBox()));
  assert.ok(boxes.every((box, at) => box.width === 360 && (at === 0 || box.y >= boxes[at - 1].y + boxes[at - 1].height - 1)));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
