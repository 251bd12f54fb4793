/** @file Rules that leave no trace in a tree. They steer the generator towards faster tables. */
// @ts-check

import FLOAT_TYPES from './float-types.js';

const LINKS = 38;
const COMMON_WORDS = ['tensor', 'memref', 'vector'];

export const INTEGER_TYPE = /[su]?i[0-9]+/;

/** @param {number} link */
const nameOf = link => `_type${link}`;

/**
 * A type, at a place that is common enough to be worth an indexed state. The runtime indexes a state of
 * more than 64 entries and searches a smaller one, and a type has about 30. Each link of the chain adds an
 * entry, and no node: the generator steps over a hidden rule of one symbol.
 *
 * @param {Symbols} $
 */
export const commonType = $ => $[nameOf(0)];

/**
 * One of `COMMON_WORDS`. Its token is a pattern, since a string would win against `_decoy`.
 *
 * @param {Symbols} $
 * @param {string} word
 */
export const commonWord = ($, word) => alias($[`_${word}`], word);

/** @type {Rules} */
export default {
  // The lexer reads a keyword twice, first as an identifier. A token that an earlier one shadows is no
  // keyword, so these words are read once. Past 300 states, though, the lexer is compiled without optimisation.
  _decoy: _ => token(choice(...COMMON_WORDS, INTEGER_TYPE, ...FLOAT_TYPES)),

  ...Object.fromEntries(COMMON_WORDS.map(word => [`_${word}`, () => new RegExp(word)])),

  ...Object.fromEntries(Array.from({ length: LINKS }, (_, link) => [
    nameOf(link),
    (/** @type {Symbols} */ $) => link + 1 < LINKS ? $[nameOf(link + 1)] : $.type,
  ])),
};
