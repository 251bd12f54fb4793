/**
 * @file Brackets in free-form syntax. Each kind of bracket is a visible node of its own: compiling a
 * query takes time quadratic in the ways to reach a child, and minutes if groups are hidden.
 */
// @ts-check

/** @type {Record<string, ($: Symbols) => [RuleOrLiteral, Rule]>} */
const brackets = {
  paren_group: $ => [alias($._paren_group_open, '('), $._paren_close],
  brace_group: $ => [alias($._brace_group_open, '{'), $._brace_close],
  square_group: $ => ['[', $._square_close],
  angle_group: $ => ['<', $._angle_close],
};

const kinds = Object.keys(brackets);

/**
 * @param {string} prefix of the rules' names
 * @param {string} items the rule for what the brackets hold
 * @returns {Rules}
 */
const groupRules = (prefix, items) => Object.fromEntries(kinds.map(kind => [prefix + kind, $ => {
  const [open, close] = brackets[kind]($);
  return seq(open, optional($[items]), close);
}]));

/** @param {Symbols} $ */
export const operationGroups = $ => kinds.map(kind => $[kind]);

/** @param {Symbols} $ */
export const bodyGroups = $ => kinds.map(kind => alias($[`body_${kind}`], $[kind]));

/**
 * `_before_brace` may end the items in any bracket. Were it only valid in braces, the parser would
 * need a second copy of every state inside them.
 *
 * @param {Symbols} $
 * @param {string} bracket
 */
const close = ($, bracket) => choice(bracket, seq($._before_brace, choice(bracket, $._in_mismatch)));

/** @type {Rules} */
export default {
  ...groupRules('', '_grouped_items'),
  ...groupRules('body_', '_body_items'),

  _paren_close: $ => close($, ')'),
  _square_close: $ => close($, ']'),
  _angle_close: $ => close($, '>'),
  _brace_close: $ => seq($._before_brace, '}'),
};
