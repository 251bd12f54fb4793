/** @file CodeMirror, with its colours, hover, completion and jumps from the engine. */

import { acceptCompletion, autocompletion, moveCompletionSelection, selectedCompletion, snippet } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { lintGutter, nextDiagnostic, previousDiagnostic, setDiagnostics } from '@codemirror/lint';
import { search, searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, StateEffect, StateField } from '@codemirror/state';
import {
  Decoration, EditorView, activateHover, closeHoverTooltips, hasHoverTooltips, highlightActiveLineGutter, highlightSpecialChars,
  hoverTooltip, keymap, lineNumbers,
} from '@codemirror/view';
import { element } from './dom.js';
import { coalesced } from './engine.js';
import { jointUndo } from './undo.js';

/** @import { CompletionContext, CompletionResult } from '@codemirror/autocomplete' */
/** @import { DecorationSet, Tooltip, ViewUpdate } from '@codemirror/view' */
/** @import { Ask, Edit, Problem, Span } from './replies.js' */

/** Decorations that move with the text until they are replaced. */
function layer() {
  /** @type {import('@codemirror/state').StateEffectType<DecorationSet>} */
  const replace = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (marks, { changes, effects }) => effects.find(effect => effect.is(replace))?.value ?? marks.map(changes),
    provide: field => EditorView.decorations.from(field),
  });
  /** @param {[Span, string][]} runs */
  const paint = runs => replace.of(Decoration.set(runs
    .filter(([[from, to]]) => from < to)
    .map(([span, name]) => Decoration.mark({ class: name.replaceAll('.', ' ') }).range(...span)), true));
  return { field, paint };
}

const [colours, markedNode] = [layer(), layer()];

/** @param {string} text What stands between backticks is code. */
const paragraph = text =>
  element('p', '', ...text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 === 1 ? element('code', '', part) : part)));

/** @param {EditorView} view */
function acceptBestCompletion(view) {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** @param {EditorView} view */
function closeHover(view) {
  if (!hasHoverTooltips(view.state)) return false;
  view.dispatch({ effects: closeHoverTooltips });
  return true;
}

/** A snippet selects a name without its sigil, which the visitor may well type again. */
const oneSigil = EditorView.inputHandler.of((view, from, to, text) => {
  if (from === to || !/^[%@^#!]/.test(text) || view.state.sliceDoc(from - 1, from) !== text[0]) return false;
  view.dispatch(view.state.replaceSelection(text.slice(1)), { userEvent: 'input.type' });
  return true;
});

export class Editor {
  #undoHistory = new Compartment();
  /**
   * The answer to a key. CodeMirror drops a hover that is still awaited when the view changes, so this one is fetched first.
   *
   * @type {Tooltip | null}
   */
  #fetchedHover = null;

  /**
   * @param {object} host
   * @param {HTMLElement} host.parent
   * @param {string} host.label
   * @param {Ask} host.ask
   * @param {(update: ViewUpdate) => void} host.onUpdate
   * @param {(offset: number) => void} host.onJump
   * @param {(offset: number) => void} host.onQuickFix
   */
  constructor({ parent, label, ask, onUpdate, onJump, onQuickFix }) {
    /** @type {Ask} */
    this.ask = async (method, details) => {
      const before = this.view.state.doc;
      const reply = await ask(method, details);
      return this.view.state.doc === before ? reply : undefined;
    };
    const jump = (/** @type {number | null} */ offset) => {
      if (offset !== null) onJump(offset);
      return offset !== null;
    };
    const quickFix = (/** @type {EditorView} */ view) => {
      onQuickFix(view.state.selection.main.head);
      return true;
    };
    this.pane = parent.appendChild(element('div', ''));
    this.view = new EditorView({
      parent: this.pane,
      extensions: [
        lintGutter(), lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars(),
        this.#undoHistory.of(history()), jointUndo, oneSigil,
        search({ top: true }), colours.field, markedNode.field,
        hoverTooltip((_, offset, side) => this.#fetchedHover ?? this.#hover(offset, side), { hideOnChange: true }),
        // With nothing selected, Enter stays a line break until the visitor picks an item.
        autocompletion({ override: [context => this.#complete(context)], selectOnOpen: false }),
        keymap.of([
          { key: 'F12', run: view => jump(view.state.selection.main.head) },
          { key: 'Tab', run: acceptBestCompletion },
          { key: 'F8', run: nextDiagnostic, shift: previousDiagnostic },
          { key: 'Mod-.', run: quickFix },
          { key: 'Alt-Enter', run: quickFix },
          { key: 'Mod-k Mod-i', run: () => Boolean(this.#hoverAtCursor()) },
          { key: 'Escape', run: closeHover },
          ...defaultKeymap, ...historyKeymap, ...searchKeymap,
        ]),
        EditorView.domEventHandlers({
          mousedown: (event, view) => (event.ctrlKey || event.metaKey) && jump(view.posAtCoords(event)),
        }),
        EditorState.languageData.of(() => [{ commentTokens: { line: '//' } }]),
        EditorView.contentAttributes.of({ 'aria-label': label }),
        EditorView.updateListener.of(update => {
          onUpdate(update);
          if (!this.pane.hidden && (update.docChanged || update.viewportChanged)) this.recolour();
        }),
      ],
    });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /**
   * Shows another document, so undo must not lead to the former one.
   *
   * @param {string} text
   */
  reset(text) {
    this.replace(text, this.#undoHistory.reconfigure([]));
    this.view.dispatch({ effects: this.#undoHistory.reconfigure(history()) });
  }

  /**
   * One step of undo brings the former text back.
   *
   * @param {string} insert
   * @param {StateEffect<unknown>} effect
   */
  replace(insert, effect) {
    this.apply(insert === this.text ? [] : [{ from: 0, to: this.view.state.doc.length, insert }], effect);
  }

  /**
   * @param {Edit[]} changes
   * @param {StateEffect<unknown>} [effects]
   */
  apply(changes, effects) {
    this.view.dispatch({ changes, effects, annotations: isolateHistory.of('full') });
  }

  recolour = coalesced(async () => {
    const runs = await Promise.all(this.view.visibleRanges.map(range => this.ask('colours', range)));
    if (runs.every(part => part !== undefined)) this.view.dispatch({ effects: colours.paint(runs.flat()) });
  });

  /** For a text of which the engine knows nothing. */
  clear() {
    this.view.dispatch({ effects: colours.paint([]) });
    this.showProblems([]);
  }

  /** @param {Problem[]} problems */
  showProblems(problems) {
    const { state } = this.view;
    this.view.dispatch(setDiagnostics(state, problems.map(({ span: [from, to], severity, code, message, fixes }) => ({
      from, to, severity, message,
      source: code,
      actions: fixes.map(({ title, edits }) => ({
        name: title,
        apply: () => this.view.state.doc === state.doc && this.apply(edits),
      })),
    }))));
  }

  /** @param {Span} span */
  #within(span) {
    return /** @type {Span} */ (span.map(offset => Math.min(offset, this.view.state.doc.length)));
  }

  /**
   * Shades a node's text. It is not selected, so no key can overwrite it.
   *
   * @param {Span} [span]
   */
  mark(span) {
    const within = span && this.#within(span);
    this.view.dispatch({
      effects: within ? [markedNode.paint([[within, 'node']]), EditorView.scrollIntoView(within[0])] : markedNode.paint([]),
    });
  }

  /** @param {Span} span */
  goTo(span) {
    this.view.dispatch({ selection: { anchor: this.#within(span)[0] }, userEvent: 'select' });
    this.mark(span);
    this.view.focus();
  }

  async #hoverAtCursor() {
    const { head } = this.view.state.selection.main;
    const side = /[\w%@^#!]/.test(this.view.state.sliceDoc(head, head + 1)) ? 1 : -1;
    this.#fetchedHover = await this.#hover(head, side);
    if (this.#fetchedHover) activateHover(this.view, head, side);
    this.#fetchedHover = null;
  }

  /**
   * @param {number} offset
   * @param {number} side below 0 for the character before the offset
   * @returns {Promise<Tooltip | null>}
   */
  async #hover(offset, side) {
    const hover = await this.ask('hover', { offset: side < 0 ? Math.max(offset - 1, 0) : offset });
    if (!hover) return null;
    const dom = element('div', 'hover', ...hover.blocks.map(({ text, isCode }) => (isCode ? element('pre', '', text) : paragraph(text))));
    return { pos: hover.span[0], end: hover.span[1], create: () => ({ dom }) };
  }

  /**
   * @param {CompletionContext} context
   * @returns {Promise<CompletionResult | null>}
   */
  async #complete(context) {
    if (!context.explicit && !context.matchBefore(/[%^@!#$][\w.]*|[a-zA-Z_][\w.]+/)) return null;
    const items = await this.ask('completions', { offset: context.pos });
    if (!items?.length) return null;
    const options = items.map(({ label, detail, type, snippet: holes }, rank) => ({
      label, detail, type,
      sortText: String(rank).padStart(6, '0'),
      apply: holes === null ? label : snippet(holes),
    }));
    return { from: items[0].from, options };
  }
}
