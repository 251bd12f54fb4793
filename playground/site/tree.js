/** @file The syntax tree. Only the rows in view exist, and the engine knows which are folded. */

import { element } from './dom.js';
import { coalesced } from './engine.js';

/** @import { Ask, Row, Span } from './replies.js' */

/** In pixels, as in the style sheet. */
const ROW_HEIGHT = 20;
const SPARE_ROWS = 10;
const MAX_INDENT = 16;

/**
 * @param {Row} row
 * @param {number} index
 * @param {boolean} isSelected
 */
function rowElement(row, index, isSelected) {
  const twisty = element('span', 'twisty');
  twisty.style.marginLeft = `calc(${Math.min(row.depth, MAX_INDENT)} * var(--indent))`;
  const item = element('div', '',
    element('span', 'line', String(row.line)),
    twisty,
    element('span', 'field', row.field ? `${row.field}:` : ''),
    element('span', row.isFaulty ? 'kind error' : 'kind', row.isMissing ? `missing ${row.kind}` : row.kind),
    element('span', 'quote', row.text));
  Object.assign(item, { id: `row-${index}`, role: 'treeitem', ariaLevel: row.depth + 1, ariaSelected: isSelected });
  if (row.isOpen !== null) item.ariaExpanded = String(row.isOpen);
  item.style.top = `${index * ROW_HEIGHT}px`;
  return item;
}

export class TreeView {
  /** @type {Span | undefined} */
  selectedSpan;
  #pane;
  #ask;
  #onChoice;
  #total = 0;
  /** @type {number | null} */
  #selected = null;
  /** Keys act in order, each on what the last has left. */
  #steps = Promise.resolve();

  /**
   * @param {HTMLElement} pane
   * @param {Ask} ask
   * @param {(span: Span, isFinal: boolean) => void} onChoice
   */
  constructor(pane, ask, onChoice) {
    this.#pane = pane;
    this.#ask = ask;
    this.#onChoice = onChoice;
    pane.addEventListener('scroll', this.draw);
    new ResizeObserver(this.draw).observe(pane);
    pane.addEventListener('pointerdown', ({ target }) => {
      const item = target instanceof Element && target.closest('[role=treeitem]');
      if (!item) return;
      const row = Number(item.id.slice('row-'.length));
      this.#then(async () => {
        if (target.matches('.twisty')) await ask('toggle', { row });
        await this.#choose(row);
      });
    });
    // The rows are replaced as they are drawn, so the pane itself holds the focus.
    pane.addEventListener('mousedown', event => {
      event.preventDefault();
      pane.focus();
    });
    pane.addEventListener('keydown', event => {
      if (!/^(Arrow.*|Page.*|Home|End|Enter| )$/.test(event.key) || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.#then(() => this.#press(event.key));
    });
  }

  draw = coalesced(async () => {
    const first = Math.max(Math.floor(this.#pane.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const page = await this.#ask('rows', { first, count: this.#rowsInView + 2 * SPARE_ROWS });
    if (page) this.#show(page.total, page.rows.map((row, at) => rowElement(row, first + at, first + at === this.#selected)));
  });

  clear() {
    [this.#selected, this.selectedSpan] = [null, undefined];
    this.#show(0, []);
  }

  /** @param {() => number | undefined} cursor It is asked when its turn comes. */
  reveal(cursor) {
    return this.#then(async () => {
      const offset = cursor();
      if (offset !== undefined) await this.#select(await this.#ask('reveal', { offset }));
    });
  }

  /**
   * Says whether any node fits.
   *
   * @param {string} query
   * @param {boolean} goesOn
   */
  async find(query, goesOn) {
    let isFound = false;
    await this.#then(async () => {
      const found = await this.#ask('find', { query, after: goesOn ? this.#selected : null });
      isFound = typeof found === 'number';
      await this.#choose(found);
    });
    return isFound;
  }

  get #rowsInView() {
    return Math.ceil(this.#pane.clientHeight / ROW_HEIGHT);
  }

  /** @param {() => Promise<void>} step */
  #then(step) {
    return (this.#steps = this.#steps.then(step));
  }

  /**
   * @param {number} total
   * @param {HTMLElement[]} [items]
   */
  #show(total, items) {
    const canvas = /** @type {HTMLElement} */ (this.#pane.firstElementChild);
    this.#total = total;
    canvas.style.height = `${total * ROW_HEIGHT}px`;
    if (items) canvas.replaceChildren(...items);
    this.#pane.setAttribute('aria-activedescendant', `row-${this.#selected}`);
  }

  /** @param {number | null | undefined} index */
  async #select(index) {
    const page = typeof index === 'number' && await this.#ask('rows', { first: index, count: 1 });
    if (!page || page.rows.length === 0) return undefined;
    [this.#selected, this.selectedSpan] = [index, page.rows[0].span];
    this.#show(page.total);
    const { scrollTop, clientHeight } = this.#pane;
    const top = index * ROW_HEIGHT;
    const nearest = Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - clientHeight));
    this.#pane.scrollTop = Math.abs(nearest - scrollTop) > ROW_HEIGHT ? top - clientHeight / 2 : nearest;
    this.draw();
    return page.rows[0];
  }

  /** @param {number | null | undefined} index */
  async #choose(index, isFinal = false) {
    const row = await this.#select(index);
    if (row) this.#onChoice(row.span, isFinal);
  }

  /** @param {string} key */
  async #press(key) {
    const row = this.#selected ?? 0;
    const isOpen = (await this.#ask('rows', { first: row, count: 1 }))?.rows[0]?.isOpen;
    if (key === ' ' || (key === 'ArrowLeft' && isOpen) || (key === 'ArrowRight' && isOpen === false)) {
      await this.#ask('toggle', { row });
      return this.#choose(row);
    }
    if (key === 'ArrowLeft') return this.#choose(await this.#ask('parent', { row }));
    /** @type {Record<string, number>} */
    const moves = {
      ArrowUp: -1, ArrowDown: 1, ArrowRight: Number(isOpen), PageUp: -this.#rowsInView, PageDown: this.#rowsInView,
      Home: -Infinity, End: Infinity, Enter: 0,
    };
    return this.#choose(Math.max(Math.min(row + moves[key], this.#total - 1), 0), key === 'Enter');
  }
}
