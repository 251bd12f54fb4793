/** @file Helpers for comma-separated lists. */
// @ts-check

/**
 * One or more of `rule`, with commas between.
 *
 * @param {RuleOrLiteral} rule
 * @returns {SeqRule}
 */
export function commaSeparated(rule) {
  return seq(rule, repeat(seq(',', rule)));
}
