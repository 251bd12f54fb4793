/** @file The page: two editors, their problems and their tree. */

import pond from '../../examples/pond/Pond.td';
import { byId, element } from './dom.js';
import { Editor } from './editor.js';
import { Engine, coalesced } from './engine.js';
import ripple from './example.mlir';
import { chosen, standIns } from './includes.js';
import { packed, store, stored, unpacked } from './keep.js';
import { TreeView } from './tree.js';

/** @import { ViewUpdate } from '@codemirror/view' */
/** @import { Problem, TabName, Texts } from './replies.js' */

/** Past it, the tree would be taller than a browser can scroll. */
const MAX_CHARACTERS = 1_000_000;
/** @type {TabName[]} */
const TABS = ['mlir', 'tablegen'];
const EXAMPLE = { mlir: ripple, tablegen: pond };

/** @type {TabName} */
let shown = 'mlir';
let includes = standIns;
/** A late answer must not take the tree away from a row that was chosen since. */
let followsCursor = true;
/** Merely opening a link must not overwrite the visitor's own stored text. */
let hasUnstoredEdits = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let storing;

const engine = new Engine(cause => giveUp(`The analysis has stopped (${cause}). An edit starts it again.`));
const first = stored() ?? EXAMPLE;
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
    text: first[tab],
    ask: (method, details) => engine.ask(tab, method, details),
    onUpdate: update => updated(tab, update),
    onJump: jump,
  });
}

/** @param {string} why */
function giveUp(why) {
  byId('status').replaceChildren(why);
  byId('problems').replaceChildren();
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
  engine.ask('tablegen', 'include', { files: includes });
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
    hasUnstoredEdits = true;
    clearTimeout(storing);
    storing = setTimeout(keep, 300);
    notify('');
  }
  if (update.docChanged || update.selectionSet) {
    followsCursor = true;
    editors[tab].mark();
    queueMicrotask(refresh);
  }
}

function keep() {
  if (!hasUnstoredEdits) return;
  hasUnstoredEdits = false;
  history.replaceState(null, '', location.pathname + location.search);
  if (!store(texts())) notify('This browser cannot keep the text through a reload.');
}

/** @param {Problem} problem */
function problemElement({ span, severity, code, message }) {
  const line = editors[shown].view.state.doc.lineAt(span[0]);
  const place = `${line.number}:${[...line.text.slice(0, span[0] - line.from)].length + 1}`;
  const button = element('button', '', `${place} `, element('span', severity, `${severity}[${code}]`), `: ${message}`);
  button.addEventListener('click', () => editors[shown].goTo(span));
  return element('li', '', button);
}

const refresh = coalesced(async () => {
  const editor = editors[shown];
  const found = await editor.ask('problems');
  if (!found || editor !== editors[shown]) return;
  editor.showProblems(found.listed);
  byId('problems').replaceChildren(...found.listed.map(problemElement));
  byId('status').replaceChildren(
    found.total === 0 ? 'None' : counted(found.total, 'problem'),
    found.total > found.listed.length ? `; the first ${found.listed.length} are shown` : '',
    found.hasDialect || shown !== 'mlir' ? '' : '. Dialect.td has an error, and is not used',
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
  byId('format').hidden = tab !== 'mlir';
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
  const reply = await editors[shown].ask('format');
  if (reply?.edits.length) editors[shown].apply(reply.edits);
  else if (reply) notify(reply.refusal ?? 'Nothing to format.');
}

/** @param {Texts} replacement */
function replaceTexts(replacement) {
  for (const tab of TABS) editors[tab].text = replacement[tab];
}

async function share() {
  keep();
  const hash = await packed(texts());
  if (!hash) return notify('The text is too long for a link.');
  history.replaceState(null, '', hash);
  try {
    await navigator.clipboard.writeText(location.href);
    notify('The link is copied.');
  } catch {
    notify('The link is in the address bar.');
  }
}

async function openLink() {
  const { hash } = location;
  keep();
  try {
    const shared = await unpacked(hash);
    if (!shared) return;
    replaceTexts(shared);
    hasUnstoredEdits = false;
  } catch {
    notify('This link is damaged, or cut short.');
  }
}

const [find, folder] = /** @type {HTMLInputElement[]} */ ([byId('find'), byId('includes')]);
const search = async (/** @type {boolean} */ goesOn) => {
  find.ariaInvalid = String(find.value !== '' && !await tree.find(find.value, goesOn));
};
find.addEventListener('input', () => search(false));
find.addEventListener('keydown', ({ key }) => key === 'Enter' && search(true));
folder.addEventListener('change', async () => {
  const files = await chosen(folder.files ?? []);
  includes = [...includes, ...files];
  engine.ask('tablegen', 'include', { files });
  notify(`Added ${counted(files.length, '.td file')}.`);
  refresh();
});
for (const tab of TABS) byId(`tab-${tab}`).addEventListener('click', () => show(tab));
byId('add-includes').addEventListener('click', () => folder.click());
byId('format').addEventListener('click', format);
byId('example').addEventListener('click', () => replaceTexts(EXAMPLE));
byId('share').addEventListener('click', share);
addEventListener('keydown', event => {
  if (event.code !== 'KeyF' || !event.shiftKey || !event.altKey) return;
  event.preventDefault();
  format();
});
addEventListener('pagehide', keep);
addEventListener('hashchange', openLink);

byId('status').replaceChildren('Loading…');
keepEngineRunning();
await openLink();
show('mlir');
