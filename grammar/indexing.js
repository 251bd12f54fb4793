/**
 * @file The runtime indexes a parser state that has more than 64 entries, and searches a smaller one.
 * A state that expects a type has about 30, and searching those takes a twentieth of a parse.
 */
// @ts-check

const LINKS = 38;

/** @param {number} link */
const nameOf = link => `_type${link}`;

/**
 * A type, at a place that is common enough to be worth an indexed state. Each link of the chain adds an
 * entry to the state, and none to the tree: the generator steps over a hidden rule of one symbol.
 *
 * @param {Symbols} $
 */
export const commonType = $ => $[nameOf(0)];

/** @type {Rules} */
export default Object.fromEntries(Array.from({ length: LINKS }, (_, link) => [
  nameOf(link),
  (/** @type {Symbols} */ $) => link + 1 < LINKS ? $[nameOf(link + 1)] : $.type,
]));
