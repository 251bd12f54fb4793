/** @file Values, their suffixes and the paste operator. */
// @ts-check

import { commaSeparated } from './lists.js';

const PRECEDENCE = { dagHead: -1, paste: 1, suffix: 2 };

/**
 * The values that may also name a record: those without a suffix, a paste or leading braces.
 *
 * @param {GrammarSymbols<string>} $
 * @returns {Rule[]}
 */
function simpleValues($) {
  return [
    $.identifier, $.integer, $.boolean, $.unset, $.string, $.concatenated_string, $.code_block,
    $.list, $.dag, $.class_instance, $.operation, $.cond_operation, $.foreach_operation,
    $.filter_operation, $.foldl_operation, $.sort_operation, $.switch_operation,
  ];
}

/**
 * @param {GrammarSymbols<string>} $
 * @param {Rule} operand
 * @returns {Rule}
 */
function fieldAccess($, operand) {
  return prec(PRECEDENCE.suffix, seq(
    field('value', operand), '.', field('field', $._field_identifier),
  ));
}

/**
 * @param {GrammarSymbols<string>} $
 * @param {Rule} operand
 * @returns {Rule}
 */
function listSlice($, operand) {
  return prec(PRECEDENCE.suffix, seq(
    field('value', operand), '[', commaSeparated(field('index', $._range_item)), optional(','), ']',
  ));
}

/**
 * @param {Rule} operand
 * @returns {Rule}
 */
function paste(operand) {
  return prec.right(PRECEDENCE.paste, seq(
    field('left', operand), '#', optional(field('right', operand)),
  ));
}

/** @type {RuleBuilders<string, never>} */
export default {
  value: $ => choice(
    ...simpleValues($), $.bits, $.bit_slice, $.field_access, $.list_slice, $.paste,
  ),

  // In `def A {0}` the brace opens the body, so a name is a value without bits or bit slices.
  _record_name: $ => choice(
    ...simpleValues($),
    alias($.name_field_access, $.field_access),
    alias($.name_list_slice, $.list_slice),
    alias($.name_paste, $.paste),
  ),

  field_access: $ => fieldAccess($, $.value),
  name_field_access: $ => fieldAccess($, $._record_name),
  operator_field_access: $ => fieldAccess($, $._dag_operator),

  list_slice: $ => listSlice($, $.value),
  name_list_slice: $ => listSlice($, $._record_name),
  operator_list_slice: $ => listSlice($, $._dag_operator),

  paste: $ => paste($.value),
  name_paste: $ => paste($._record_name),

  bit_slice: $ => prec(PRECEDENCE.suffix, seq(
    field('value', $.value), field('bits', $.range_list),
  )),

  range_list: $ => seq('{', commaSeparated(field('element', $._range_item)), '}'),

  _range_item: $ => choice($.value, $.range),

  range: $ => seq(field('start', $.value), choice('...', '-'), field('end', $.value)),

  concatenated_string: $ => seq($.string, repeat1($.string)),

  bits: $ => seq('{', optional(commaSeparated(field('element', $.value))), '}'),

  list: $ => seq(
    '[',
    optional(seq(commaSeparated(field('element', $.value)), optional(','))),
    ']',
    optional(seq('<', field('type', $.type), '>')),
  ),

  class_instance: $ => seq(field('name', $._type_identifier), field('arguments', $.argument_list)),

  dag: $ => seq('(', $._dag_head, optional(commaSeparated(field('argument', $.dag_argument))), ')'),

  // In `(op [0])` the brackets slice `op`; they do not open the first argument.
  _dag_head: $ => prec(PRECEDENCE.dagHead, seq(
    field('operator', $._dag_operator),
    optional(seq(':', field('name', $.dag_name))),
  )),

  // A list is an operator in LLVM's patterns, where it gives the types of several results.
  _dag_operator: $ => choice(
    $.identifier,
    $.unset,
    $.list,
    $.class_instance,
    $.operation,
    alias($.operator_field_access, $.field_access),
    alias($.operator_list_slice, $.list_slice),
  ),

  dag_argument: $ => choice(
    seq(field('value', $.value), optional(seq(':', field('name', $.dag_name)))),
    field('name', $.dag_name),
  ),
};
