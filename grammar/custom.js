/**
 * @file Operations of any other dialect: balanced tokens, among which MLIR's own constructs are
 * nodes. The scanner decides where one ends.
 */
// @ts-check

import { opName, prefixOf, trailingLocation, unrolled, valueDef } from './combinators.js';
import { operationGroups } from './groups.js';

/**
 * One or more items, of which the first `count` take no turn of a repetition. A value needs a node of its
 * own while `=` or `#` may follow it, so the commonest place for one, the first, spells it out.
 *
 * @param {Symbols} $
 * @param {number} count
 * @param {Rule} nonValue any item but a plain use of a value
 * @param {Rule} item
 */
const items = ($, count, nonValue, item) =>
  prefixOf([choice($.value_use, nonValue), ...Array(count - 1).fill(item), repeat1(item)]);

/**
 * An operation from its name on. The precedence makes a `loc(…)` that comes last the operation's own.
 *
 * @param {Symbols} $
 * @param {RuleOrLiteral} parts
 */
const fromName = ($, parts) => prec(1, seq(
  opName($, $.identifier),
  choice($._after_op_name, seq(optional(parts), trailingLocation($))),
));

/** @type {Rules} */
export default {
  custom_operation: $ => choice(
    fromName($, items($, 5, $._other_part, $._custom_part)),
    seq(field('result', valueDef($)), '=', fromName($, items($, 7, $._other_part, $._custom_part))),
    seq($._results, '=', fromName($, repeat1($._custom_part))),
  ),

  _custom_part: $ => choice($.value_use, $._other_part),

  // A comma takes the next item with it, so the operation cannot end there.
  _other_part: $ => choice($._other_item, seq(',', choice($.value_use, $._other_item))),

  _other_item: $ => choice($._non_value_item, alias($.indexed_value, $.value_use), prec(2, seq(valueDef($), '='))),

  _non_value_item: $ => choice(
    $._free_item,
    $.successor,
    $.region,
    ...operationGroups($),
    $.binding_group,
    seq($.symbol_name, alias($.signature_group, $.binding_group)),
    prec.right(seq(alias('attributes', $.identifier), optional(choice($.dictionary, $.brace_group, $._after_attributes)))),
    alias('=>', $.operator),
    seq($._comparison, choice('<', '>', $.brace_group)),
  ),

  _grouped_items: $ => items($, 6, choice($._other_item, ','), $._grouped_item),
  _grouped_item: $ => choice($.value_use, $._other_item, ','),

  // Parentheses whose values are being defined: `(%i, %j) = …`, and `@name(%a: i32)`.
  binding_group: $ => seq(alias($._bindings_open, '('), $._binding_items, $._paren_close),
  signature_group: $ => seq(alias($._signature_open, '('), $._binding_items, $._paren_close),

  _binding_items: $ => unrolled(1, $._binding_item),
  _binding_item: $ => choice(
    $._non_value_item,
    ',',
    prec.right(1, seq(optional(','), valueDef($), optional(seq(':', optional($._non_value_item))))),
  ),
};
