/**
 * @file Operations of any other dialect: balanced tokens, among which MLIR's own constructs are
 * nodes. The scanner decides where one ends.
 */
// @ts-check

import { opName, operation, trailingLocation, unrolled, valueDef, valueUse } from './combinators.js';
import { operationGroups } from './groups.js';

/** @type {Rules} */
export default {
  custom_operation: $ => operation($, $._custom),

  // The precedence makes a `loc(…)` that comes last the operation's own.
  _custom: $ => prec(1, seq(
    opName($, $.identifier),
    choice($._after_op_name, seq(optional(unrolled(7, $._custom_part)), trailingLocation($))),
  )),

  // A comma takes the next item with it, so the operation cannot end there.
  _custom_part: $ => choice($._custom_item, seq(',', $._custom_item)),

  _custom_item: $ => choice($._non_value_item, valueUse($), prec(1, seq(valueDef($), '='))),

  _non_value_item: $ => choice(
    $._free_item,
    $.successor,
    $.region,
    ...operationGroups($),
    $.binding_group,
    seq($.symbol_name, alias($.signature_group, $.binding_group)),
    prec.right(seq(alias('attributes', $.identifier), optional(choice($.dictionary, $.brace_group, $._after_attributes)))),
    alias('=>', $.operator),
    seq($._comparison, choice('<', '>')),
  ),

  _grouped_items: $ => unrolled(6, $._grouped_item),
  _grouped_item: $ => choice($._custom_item, ','),

  // Parentheses whose values are being defined: `(%i, %j) = …`, and `@name(%a: i32)`.
  binding_group: $ => seq(alias($._bindings_open, '('), $._binding_items, $._paren_close),
  signature_group: $ => seq(alias($._signature_open, '('), $._binding_items, $._paren_close),

  _binding_items: $ => unrolled(3, $._binding_item),
  _binding_item: $ => choice($._non_value_item, valueDef($), ','),
};
