/**
 * @file The visitor's texts in the browser's storage.
 *
 * Browser tabs share that storage, and nothing locks it. So a save never overwrites: it writes under a new key, and then
 * removes the version that it grew from. Two tabs that edit one text thus leave two drafts.
 */

import { textsIn } from './links.js';

/** @import { Draft, Texts } from './replies.js' */

/** The first release kept its one draft under this key. Each later key starts with it. */
const PREFIX = 'mlir-playground';

/**
 * @param {Texts} one
 * @param {Texts} other
 */
export const areEqual = (one, other) => one.mlir === other.mlir && one.tablegen === other.tablegen;

/**
 * @param {string} key
 * @returns {Draft[]} none, if what is stored there is no draft
 */
function read(key) {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? '');
    const { formerKey, isFromLink, time } = stored;
    return [{ key, formerKey, texts: textsIn(stored), isFromLink: isFromLink === true, time: Number(time) || 0 }];
  } catch {
    return [];
  }
}

/** The visitor's own come before the copies of links, and the newest first. */
export function drafts() {
  try {
    const keys = Object.keys(localStorage).filter(key => key.startsWith(PREFIX));
    return keys.flatMap(read).sort((a, b) => Number(a.isFromLink) - Number(b.isFromLink) || b.time - a.time);
  } catch {
    return [];
  }
}

/** @param {Draft} draft */
export function discard({ key }) {
  if (key) localStorage.removeItem(key);
}

/**
 * Stores `draft` in place of its earlier version, and of any equal one. Throws if the browser has no room, or gives no leave.
 *
 * @param {Draft} draft
 * @returns {Draft} with its new key
 */
export function save(draft) {
  const { texts, isFromLink, time } = draft;
  const outdated = drafts().filter(it => it.key === draft.key || (it.isFromLink === isFromLink && areEqual(it.texts, texts)));
  const json = JSON.stringify({ ...texts, formerKey: draft.key, isFromLink, time });
  const key = `${PREFIX}:${time}-${Math.random().toString(36).slice(2)}`;
  try {
    localStorage.setItem(key, json);
  } catch (error) {
    // There may be room for one version of a long text, though not for two.
    if (!draft.key) throw error;
    localStorage.setItem(draft.key, json);
    return draft;
  }
  outdated.forEach(discard);
  return { ...draft, key };
}
