/** @file Classes, records, multiclasses and their bodies. */
// @ts-check

import { commaSeparated } from './lists.js';

/**
 * The part of a class or multiclass between its keyword and its parents.
 *
 * @param {GrammarSymbols<string>} $
 * @returns {SeqRule}
 */
function signature($) {
  return seq(field('name', $._type_identifier), optional(field('parameters', $.parameter_list)));
}

/**
 * The parents and body of a class or record.
 *
 * @param {GrammarSymbols<string>} $
 * @returns {SeqRule}
 */
function recordTail($) {
  return seq(optional(field('parents', $.parent_list)), choice(';', field('body', $.record_body)));
}

/** @type {RuleBuilders<string, never>} */
export default {
  class_definition: $ => seq('class', signature($), recordTail($)),

  def_definition: $ => seq('def', optional(field('name', $._record_name)), recordTail($)),

  multiclass_definition: $ => seq(
    'multiclass',
    signature($),
    choice(
      seq(field('parents', $.parent_list), ';'),
      seq(
        optional(field('parents', $.parent_list)),
        field('body', alias($._multiclass_body, $.block)),
      ),
    ),
  ),

  _multiclass_body: $ => seq('{', repeat1($.statement), '}'),

  defm_definition: $ => seq(
    'defm', optional(field('name', $._record_name)), field('parents', $.parent_list), ';',
  ),

  parameter_list: $ => seq('<', commaSeparated(field('parameter', $.parameter)), '>'),

  parameter: $ => seq(
    optional('field'),
    field('type', $.type),
    field('name', $.identifier),
    optional(seq('=', field('default', $.value))),
  ),

  parent_list: $ => seq(':', commaSeparated(field('parent', $.parent))),

  parent: $ => seq(
    field('name', $._type_identifier),
    optional(field('arguments', $.argument_list)),
  ),

  argument_list: $ => seq(
    '<',
    optional(commaSeparated(field('argument', choice($.value, $.named_argument)))),
    '>',
  ),

  named_argument: $ => seq(field('name', $.value), '=', field('value', $.value)),

  record_body: $ => seq('{', repeat($.body_item), '}'),

  body_item: $ => choice(
    $.field_definition,
    $.field_override,
    $.defvar_definition,
    $.include_statement,
    $.assert_statement,
    $.dump_statement,
  ),

  field_definition: $ => seq(
    optional('field'),
    field('type', $.type),
    field('name', $._field_identifier),
    optional(seq('=', field('value', $.value))),
    ';',
  ),

  field_override: $ => seq(
    'let',
    $._let_target,
    optional(field('bits', $.range_list)),
    '=',
    field('value', $.value),
    ';',
  ),
};
