/** @file The page: two editors, their problems and their tree. */

import pond from '../../examples/pond/Pond.td';
import { Desk } from './desk.js';
import { button, byId, element } from './dom.js';
import { areEqual } from './drafts.js';
import { Editor } from './editor.js';
import { Engine, coalesced } from './engine.js';
import ripple from './example.mlir';
import { advice } from './gaps.js';
import { chosen, forget, keep, kept, standIns } from './includes.js';
import { TreeView } from './tree.js';
import { jointStep } from './undo.js';

/** @import { ViewUpdate } from '@codemirror/view' */
/** @import { Problem, TabName } from './replies.js' */

/** Past it, the tree would be taller than a browser can scroll. */
const MAX_CHARACTERS = 1_000_000;
/** @type {TabName[]} */
const TABS = ['mlir', 'tablegen'];
const EXAMPLE = { mlir: ripple, tablegen: pond };

/** @type {TabName} */
let shown = 'mlir';
/** The visitor's own includes. A later one takes the place of an earlier one with its path. */
let added = await kept();
/** A late answer must not take the tree away from a row that was chosen since. */
let followsCursor = true;
/** @type {{ problem: Problem, fixButtons: HTMLElement[] }[]} */
let listed = [];

const engine = new Engine(cause => giveUp(`The analysis has stopped (${cause}). An edit starts it again.`));
const editors = { mlir: editorFor('mlir', 'MLIR source'), tablegen: editorFor('tablegen', 'TableGen source') };
const tree = new TreeView(
  byId('tree'),
  (method, details) => editors[shown].ask(method, details),
  (span, isFinal) => {
    followsCursor = false;
    if (isFinal) editors[shown].goTo(span);
    else editors[shown].mark(span);
  },
);

const texts = () => ({ mlir: editors.mlir.text, tablegen: editors.tablegen.text });
const notify = (/** @type {string} */ text) => byId('notice').replaceChildren(text);
const desk = new Desk({ example: EXAMPLE, texts, notify, show: it => TABS.forEach(tab => editors[tab].reset(it[tab])) });
const counted = (/** @type {number} */ count, /** @type {string} */ noun) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/**
 * @param {TabName} tab
 * @param {string} label
 */
function editorFor(tab, label) {
  return new Editor({
    parent: byId('editors'),
    label,
    ask: (method, details) => engine.ask(tab, method, details),
    onUpdate: update => updated(tab, update),
    onJump: jump,
    onQuickFix: quickFix,
  });
}

/** @param {string} why */
function giveUp(why) {
  byId('status').replaceChildren(why);
  listProblems([]);
  showGaps([]);
  tree.clear();
  queueMicrotask(() => TABS.forEach(tab => editors[tab].clear()));
}

/** Has the engine run with the present texts, if they are within the limit. Says whether it had the former ones. */
function keepEngineRunning() {
  if (TABS.some(tab => editors[tab].view.state.doc.length > MAX_CHARACTERS)) {
    engine.stop();
    giveUp(`Not analysed: the limit is ${counted(MAX_CHARACTERS, 'character')}. The mlir-syntax command takes more.`);
    return false;
  }
  if (engine.isRunning) return true;
  engine.start();
  engine.ask('tablegen', 'include', { files: [...standIns, ...added] });
  for (const tab of TABS) engine.ask(tab, 'edit', { changes: [[0, 0, editors[tab].text]] });
  return false;
}

/**
 * @param {TabName} tab
 * @param {ViewUpdate} update
 */
function updated(tab, update) {
  if (update.docChanged) {
    /** @type {[number, number, string][]} */
    const changes = [];
    update.changes.iterChanges((from, to, _from, _to, text) => changes.push([from, to, text.toString()]));
    if (keepEngineRunning()) engine.ask(tab, 'edit', { changes });
    // Redoing Example must spare the stored text, as Example itself did.
    if (update.transactions.some(it => it.isUserEvent('redo') && it.effects.some(effect => effect.is(jointStep)))) desk.startAnother();
    desk.noteEdit();
    notify('');
  }
  if (update.docChanged || update.selectionSet) {
    followsCursor = true;
    editors[tab].mark();
    queueMicrotask(refresh);
  }
}

/** @param {string[]} sentences */
function showGaps(sentences) {
  byId('gaps').replaceChildren(...sentences.map(sentence => element('p', '', sentence)));
  byId('gaps').hidden = sentences.length === 0;
  byId('add-includes').hidden = shown !== 'tablegen' && sentences.length === 0;
  byId('forget-includes').hidden = shown !== 'tablegen' || added.length === 0;
}

/** @param {Problem[]} problems */
function listProblems(problems) {
  const editor = editors[shown];
  const { doc } = editor.view.state;
  listed = problems.map(problem => ({
    problem,
    fixButtons: problem.fixes.map(({ title, edits }) => button('fix', [title], () => {
      if (editor.view.state.doc === doc) editor.apply(edits);
      editor.view.focus();
    })),
  }));
  byId('problems').replaceChildren(...listed.map(({ problem: { span, severity, code, message }, fixButtons }) => {
    const line = doc.lineAt(span[0]);
    const place = `${line.number}:${[...line.text.slice(0, span[0] - line.from)].length + 1}`;
    const words = [`${place} `, element('span', severity, `${severity}[${code}]`), `: ${message}`];
    return element('li', '', button('problem', words, () => editor.goTo(span)), ...fixButtons);
  }));
}

/**
 * Applies the only fix at the cursor, or failing that on its line. Among several, the list lets the visitor choose.
 *
 * @param {number} offset
 */
function quickFix(offset) {
  const line = editors[shown].view.state.doc.lineAt(offset);
  const within = (/** @type {number} */ from, /** @type {number} */ to) =>
    listed.filter(({ problem: { span } }) => span[0] <= to && from <= span[1]).flatMap(it => it.fixButtons);
  const atCursor = within(offset, offset);
  const fixes = atCursor.length > 0 ? atCursor : within(line.from, line.to);
  if (fixes.length === 0) notify('No fix is known here.');
  else if (fixes.length === 1) fixes[0].click();
  else fixes[0].focus();
}

const refresh = coalesced(async () => {
  const editor = editors[shown];
  const found = await editor.ask('problems');
  if (!found || editor !== editors[shown]) return;
  editor.showProblems(found.listed);
  listProblems(found.listed);
  const gaps = advice(found.gaps);
  showGaps(gaps);
  const isPartial = gaps.length > 0 && shown === 'mlir';
  byId('status').replaceChildren(
    isPartial ? 'Checked only in part: ' : '',
    found.total === 0 && !isPartial ? 'None' : counted(found.total, 'problem'),
    found.total > found.listed.length ? `; the first ${found.listed.length} are shown` : '',
  );
  await tree.reveal(() => (followsCursor ? editor.view.state.selection.main.head : undefined));
  await tree.draw();
});

/** @param {TabName} tab */
function show(tab) {
  [shown, followsCursor] = [tab, true];
  for (const other of TABS) {
    editors[other].pane.hidden = other !== tab;
    byId(`tab-${other}`).ariaSelected = String(other === tab);
  }
  byId('add-includes').hidden = tab !== 'tablegen';
  editors[tab].recolour();
  refresh();
}

/** @param {number} offset */
async function jump(offset) {
  const place = await editors[shown].ask('definition', { offset });
  if (!place) return notify('No definition is known.');
  if (place.path && place.path !== '/Dialect.td') return notify(`It is defined in ${place.path.replace('/include/', '')}.`);
  if (place.path) show('tablegen');
  editors[shown].goTo(place.span);
}

async function format() {
  if (!engine.isRunning) return notify('Not formatted, since the text is not analysed.');
  const reply = await editors[shown].ask('format');
  if (reply?.edits.length) editors[shown].apply(reply.edits);
  else if (reply) notify(reply.refusal ?? 'Nothing to format.');
}

function showExample() {
  desk.setAside();
  const former = texts();
  if (areEqual(former, EXAMPLE)) return;
  for (const [tab, other] of [TABS, TABS.toReversed()]) {
    editors[tab].replace(EXAMPLE[tab], jointStep.of({ other: editors[other].view, from: former[other], to: EXAMPLE[other] }));
  }
  editors[shown].view.focus();
}

const [find, folder] = /** @type {HTMLInputElement[]} */ ([byId('find'), byId('includes')]);
const search = async (/** @type {boolean} */ goesOn) => {
  find.ariaInvalid = String(find.value !== '' && !await tree.find(find.value, goesOn));
};
find.addEventListener('input', () => search(false));
find.addEventListener('keydown', ({ key }) => key === 'Enter' && search(true));
folder.addEventListener('change', async () => {
  const files = await chosen(folder.files ?? []);
  const caveat = await keep(files).then(() => '', () => ' This browser cannot keep them through a reload.');
  added = [...added, ...files];
  // Choosing the same folder again, after an edit to it, must count as a change.
  folder.value = '';
  engine.ask('tablegen', 'include', { files });
  notify(`Added ${counted(files.length, '.td file')}.${caveat}`);
  refresh();
});
byId('forget-includes').addEventListener('click', async () => {
  notify(await forget().then(() => 'The added files are forgotten.', () => 'This browser would not delete the stored files.'));
  added = [];
  engine.stop();
  if (!keepEngineRunning()) refresh();
});
for (const tab of TABS) byId(`tab-${tab}`).addEventListener('click', () => show(tab));
byId('add-includes').addEventListener('click', () => folder.click());
byId('format').addEventListener('click', format);
byId('example').addEventListener('click', showExample);
byId('share').addEventListener('click', () => desk.share());
addEventListener('keydown', event => {
  if (event.code !== 'KeyF' || !event.shiftKey || !event.altKey) return;
  event.preventDefault();
  format();
});
addEventListener('copy', event => {
  if (document.activeElement !== byId('tree') || !tree.selectedSpan) return;
  event.clipboardData?.setData('text/plain', editors[shown].view.state.sliceDoc(...tree.selectedSpan));
  event.preventDefault();
});

byId('status').replaceChildren('Loading…');
editors.tablegen.pane.hidden = true;
keepEngineRunning();
await desk.followAddress();
show('mlir');
