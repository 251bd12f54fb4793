/** @file Which draft this browser tab shows: the visitor's own, another stored one, or the copy of a link. */

import { byId } from './dom.js';
import { areEqual, discard, drafts, save } from './drafts.js';
import { packed, unpacked } from './links.js';

/** @import { Draft, Texts } from './replies.js' */

const SAVE_DELAY_MS = 300;
const MAX_TITLE = 40;

/** @param {Draft} draft */
function titleOf({ texts, isFromLink, time }) {
  const found = texts.mlir.match(/^[ \t]*[^\s/].*@.*/m) ?? texts.mlir.match(/^[ \t]*[^\s/].*/m);
  const line = found?.[0].trim().slice(0, MAX_TITLE) ?? 'Empty';
  const when = time ? `, ${new Date(time).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' })}` : '';
  return `${isFromLink ? 'From a link: ' : ''}${line}${when}`;
}

export class Desk {
  #host;
  /** @type {Draft} */
  #draft;
  /** The draft was edited in this browser tab, so it must outlast what another tab makes of it. */
  #isOwn = false;
  #hasUnsavedEdits = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #picker = /** @type {HTMLSelectElement} */ (byId('drafts'));

  /**
   * @param {object} host
   * @param {Texts} host.example
   * @param {() => Texts} host.texts
   * @param {(texts: Texts) => void} host.show It must leave nothing to undo.
   * @param {(text: string) => void} host.notify
   */
  constructor(host) {
    this.#host = host;
    this.#draft = this.#example;
    addEventListener('pagehide', () => this.#saveAndRemember());
    addEventListener('popstate', () => this.followAddress());
    addEventListener('storage', () => this.#noticeOtherTab());
    document.addEventListener('visibilitychange', () => this.#saveAndRemember());
    byId('back').addEventListener('click', () => this.#choose(it => !it.isFromLink));
    byId('discard').addEventListener('click', () => this.#discard());
    this.#picker.addEventListener('change', () => {
      const key = this.#picker.value;
      this.#choose(it => it.key === key);
    });
  }

  /** Opens the link in the address, or else what this entry of the browser's history showed last. */
  async followAddress() {
    this.#save();
    const stored = drafts();
    const key = history.state?.draft ?? null;
    // What is saved while the page unloads is too late for the history to note.
    const resumed = stored.find(it => it.key === key) ?? stored.find(it => it.formerKey === key);
    this.#open(resumed ?? stored[0] ?? this.#example);
    this.#isOwn = resumed !== undefined;
    const { hash } = location;
    try {
      const texts = await unpacked(hash);
      // After Share, the address holds the very text that is open.
      if (!texts || hash !== location.hash || (resumed && areEqual(resumed.texts, texts))) return;
      this.#save();
      this.#open({ texts, isFromLink: true, time: 0 });
    } catch {
      this.#host.notify('This link is damaged, or cut short.');
    }
  }

  noteEdit() {
    this.#hasUnsavedEdits = true;
    // From the first edit on, a reload must not open the link again.
    if (location.hash) queueMicrotask(() => this.#saveAndRemember());
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#saveAndRemember(), SAVE_DELAY_MS);
  }

  /** Keeps the draft as it is. The next edit starts another. */
  setAside() {
    this.#saveAndRemember();
    this.startAnother();
  }

  /** Has the next save leave the stored draft alone. */
  startAnother() {
    this.#draft = { ...this.#draft, key: undefined };
  }

  async share() {
    this.#saveAndRemember();
    const hash = await packed(this.#host.texts());
    if (!hash) return this.#host.notify('The text is too long for a link.');
    history.replaceState({ draft: this.#draft.key }, '', hash);
    try {
      await navigator.clipboard.writeText(location.href);
      this.#host.notify('The link is copied.');
    } catch {
      this.#host.notify('The link is in the address bar.');
    }
  }

  /** @returns {Draft} */
  get #example() {
    return { texts: this.#host.example, isFromLink: false, time: 0 };
  }

  /** @param {Draft} draft */
  #open(draft) {
    this.#host.show(draft.texts);
    [this.#draft, this.#isOwn, this.#hasUnsavedEdits] = [draft, false, false];
    this.#draw();
  }

  /** @param {(draft: Draft) => boolean} isWanted */
  #choose(isWanted) {
    this.#save();
    this.#open(drafts().find(isWanted) ?? this.#example);
    this.#remember();
  }

  #discard() {
    if (!confirm('Delete this text from the browser?')) return;
    this.#hasUnsavedEdits = false;
    discard(this.#draft);
    this.#choose(() => true);
  }

  #save() {
    if (!this.#hasUnsavedEdits) return;
    this.#hasUnsavedEdits = false;
    this.#store({ ...this.#draft, texts: this.#host.texts(), time: Date.now() });
  }

  /** @param {Draft} draft */
  #store(draft) {
    try {
      [this.#draft, this.#isOwn] = [save(draft), true];
    } catch {
      this.#host.notify('This browser cannot keep the text through a reload.');
    }
    this.#draw();
  }

  /** Has a reload open the draft, and no longer a link that it may have come from. */
  #remember() {
    history.replaceState({ draft: this.#draft.key }, '', location.pathname + location.search);
  }

  #saveAndRemember() {
    if (!this.#hasUnsavedEdits) return;
    this.#save();
    this.#remember();
  }

  #noticeOtherTab() {
    const stored = drafts();
    if (this.#isOwn && this.#draft.key && !stored.some(it => it.key === this.#draft.key)) {
      const equal = stored.find(it => areEqual(it.texts, this.#draft.texts));
      if (equal) this.#draft = equal;
      else this.#store(this.#draft);
      this.#remember();
    }
    this.#draw();
  }

  #draw() {
    const stored = drafts();
    const isStored = stored.some(it => it.key === this.#draft.key);
    const listed = isStored ? stored : [this.#draft, ...stored];
    this.#picker.replaceChildren(...listed.map(it => new Option(titleOf(it), it.key ?? '', false, it.key === this.#draft.key)));
    byId('stored').hidden = listed.length < 2;
    byId('discard').hidden = !isStored;
    byId('copy').hidden = !this.#draft.isFromLink;
    byId('back').hidden = stored.every(it => it.isFromLink);
  }
}
