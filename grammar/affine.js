/** @file Affine maps, integer sets and their expressions. */
// @ts-check

import { commaSeparated, resumable } from './combinators.js';

const PRECEDENCE = { sum: 1, product: 2, negation: 3 };

/** @type {[number, string[]][]} */
const BINARY_OPERATORS = [
  [PRECEDENCE.sum, ['+', '-']],
  [PRECEDENCE.product, ['*', 'floordiv', 'ceildiv', 'mod']],
];

/** @type {Rules} */
export default {
  affine_map: $ => seq($._affine_map_head, '>'),

  _affine_map_head: $ => seq(
    'affine_map', '<', $._affine_inputs,
    '->', '(', commaSeparated(field('output', $.affine_expression)), ')',
  ),

  affine_set: $ => seq($._affine_set_head, '>'),

  _affine_set_head: $ => seq(
    'affine_set', '<', $._affine_inputs,
    ':', '(', commaSeparated(field('constraint', $.affine_constraint)), ')',
  ),

  _affine_inputs: $ => seq(
    '(', commaSeparated(field('dimension', $.identifier)), ')',
    optional(seq('[', commaSeparated(field('symbol', $.identifier)), ']')),
  ),

  affine_constraint: $ => seq(
    field('lhs', $.affine_expression),
    field('operator', choice(alias($._at_least, '>='), alias($._at_most, '<='), alias($._equal, '=='))),
    field('rhs', $.affine_expression),
  ),

  // MLIR reads each comparison as two tokens, so blanks may come between them.
  _at_least: _ => />[ \t\r\n]*=/,
  _at_most: _ => /<[ \t\r\n]*=/,
  _equal: _ => /=[ \t\r\n]*=/,

  affine_expression: $ => choice(
    $.identifier,
    alias($._natural, $.integer),
    $.affine_binary,
    $.affine_negation,
    $.affine_parenthesized,
    resumable($, $.identifier),
  ),

  affine_binary: $ => choice(...BINARY_OPERATORS.map(([level, operators]) => prec.left(level, seq(
    field('lhs', $.affine_expression),
    field('operator', choice(...operators)),
    field('rhs', $.affine_expression),
  )))),

  affine_negation: $ => prec(PRECEDENCE.negation, seq('-', field('operand', $.affine_expression))),

  affine_parenthesized: $ => seq('(', field('operand', $.affine_expression), ')'),
};
