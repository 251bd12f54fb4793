/** @file Bang operators. */
// @ts-check

import { commaSeparated } from './lists.js';

/**
 * An operator whose operands each have a role.
 *
 * @param {GrammarSymbols<string>} $
 * @param {string} name
 * @param {...RuleOrLiteral} operands
 * @returns {SeqRule}
 */
function special($, name, ...operands) {
  const separated = operands.flatMap(operand => [',', operand]).slice(1);
  return seq(field('operator', alias(name, $.operator_name)), '(', ...separated, ')');
}

/**
 * An operator that evaluates its body for each element of a sequence.
 *
 * @param {string} name
 * @returns {RuleBuilder<string>}
 */
function perElement(name) {
  return $ => special(
    $, name, field('variable', $.identifier), field('sequence', $.value), field('body', $.value),
  );
}

/** @type {RuleBuilders<string, never>} */
export default {
  // Any name will do, so that a newer LLVM's operators parse.
  operation: $ => seq(
    field('operator', alias(/![a-zA-Z]+/, $.operator_name)),
    optional(seq('<', field('type', $.type), '>')),
    '(',
    optional(commaSeparated(field('operand', $.value))),
    ')',
  ),

  cond_operation: $ => special(
    $, '!cond', seq(commaSeparated(field('clause', $.cond_clause)), optional(',')),
  ),

  cond_clause: $ => seq(field('condition', $.value), ':', field('value', $.value)),

  switch_operation: $ => special(
    $,
    '!switch',
    field('value', $.value),
    seq(repeat(seq(field('clause', $.cond_clause), ',')), field('default', $.value)),
  ),

  sort_operation: perElement('!sort'),

  foreach_operation: perElement('!foreach'),

  filter_operation: perElement('!filter'),

  foldl_operation: $ => special(
    $,
    '!foldl',
    field('initial', $.value),
    field('sequence', $.value),
    field('accumulator', $.identifier),
    field('variable', $.identifier),
    field('body', $.value),
  ),
};
