/** @file The page. Source text only ever reaches it as `textContent`, never as markup. */

import { Language, Parser, Query } from 'web-tree-sitter';
import { describe, errors, rows, runs } from './syntax.js';

/** @import { Node, Tree } from 'web-tree-sitter' */

const MAX_CHARACTERS = 200_000;
const MAX_ROWS = 3_000;
const MAX_ERRORS = 100;

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

const source = /** @type {HTMLTextAreaElement} */ (byId('source'));

/**
 * @param {string} tag
 * @param {string} text
 * @param {string} [className]
 */
const element = (tag, text, className = '') =>
  Object.assign(document.createElement(tag), { textContent: text, className });

/**
 * @param {string} id
 * @param {Iterable<HTMLElement>} children
 */
function fill(id, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  byId(id).replaceChildren(fragment);
}

/**
 * A button that selects a node's text.
 *
 * @param {Node} node
 * @param {string} label
 */
function selector({ startIndex, endIndex, isError, isMissing }, label) {
  const button = element('button', label, isError || isMissing ? 'error' : '');
  button.addEventListener('click', () => {
    // Focus scrolls to a caret, but not to a selection.
    source.setSelectionRange(startIndex, startIndex);
    source.focus();
    source.setSelectionRange(startIndex, endIndex);
  });
  return button;
}

/** @param {Tree} tree */
function* treeRows(tree) {
  let count = 0;
  for (const { node, depth, field } of rows(tree)) {
    if (count++ === MAX_ROWS) {
      yield element('p', `Only the first ${MAX_ROWS} nodes are shown.`, 'field');
      return;
    }
    const button = selector(node, (node.isMissing ? 'MISSING ' : '') + node.type);
    button.style.marginLeft = `${2 * depth}ch`;
    if (field) button.prepend(element('span', `${field}: `, 'field'));
    yield button;
  }
}

/** @param {Node} error */
function errorRow(error) {
  const { row, column } = error.startPosition;
  const item = element('li', '');
  item.append(selector(error, `${row + 1}:${column + 1} ${describe(error)}`));
  return item;
}

/**
 * @param {Parser} parser
 * @param {Query} highlights
 */
function render(parser, highlights) {
  const text = source.value;
  const tree = text.length <= MAX_CHARACTERS ? parser.parse(text) : null;
  byId('editor').classList.toggle('plain', !tree);
  if (!tree) {
    for (const id of ['highlighted', 'tree', 'errors']) fill(id, []);
    byId('status').textContent = `Not parsed: the limit is ${MAX_CHARACTERS.toLocaleString('en')} characters`;
    return;
  }
  const faults = errors(tree);
  fill('highlighted', Array.from(runs(text, tree, highlights, faults), run => element('span', run.text, run.classes)));
  fill('tree', treeRows(tree));
  fill('errors', faults.slice(0, MAX_ERRORS).map(errorRow));
  byId('status').textContent = `${faults.length || 'No'} syntax error${faults.length === 1 ? '' : 's'}`;
  tree.delete();
}

/** @param {string} name */
async function download(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.text();
}

try {
  await Parser.init();
  const [language, query, example] = await Promise.all([
    Language.load('tree-sitter-mlir.wasm'), download('highlights.scm'), download('kernels.mlir'),
  ]);
  const parser = new Parser().setLanguage(language);
  const highlights = new Query(language, query);
  source.addEventListener('input', () => render(parser, highlights));
  source.addEventListener('scroll', () => {
    byId('highlighted').style.translate = `${-source.scrollLeft}px ${-source.scrollTop}px`;
  });
  source.value = example;
  source.disabled = false;
  render(parser, highlights);
} catch (error) {
  byId('status').textContent = `Could not start: ${error}`;
}
