/** @file Statements that include, bind, repeat, choose or check. */
// @ts-check

import { commaSeparated } from './lists.js';

const LET_MODES = ['append', 'prepend'];

/** @type {RuleBuilders<string, never>} */
export default {
  statement: $ => choice(
    $.class_definition,
    $.def_definition,
    $.multiclass_definition,
    $.defm_definition,
    $.defset_definition,
    $.deftype_definition,
    $.defvar_definition,
    $.include_statement,
    $.let_statement,
    $.foreach_statement,
    $.if_statement,
    $.assert_statement,
    $.dump_statement,
  ),

  block: $ => seq('{', repeat($.statement), '}'),

  _controlled: $ => choice($.block, $.statement),

  include_statement: $ => seq('include', field('path', $.string)),

  defset_definition: $ => seq(
    'defset',
    field('type', $.type),
    field('name', $.identifier),
    '=',
    field('body', $.block),
  ),

  deftype_definition: $ => seq(
    'deftype', field('name', $._type_identifier), '=', field('type', $.type), ';',
  ),

  defvar_definition: $ => seq(
    'defvar', field('name', $.identifier), '=', field('value', $.value), ';',
  ),

  let_statement: $ => seq(
    'let',
    commaSeparated(field('binding', $.let_binding)),
    'in',
    field('body', $._controlled),
  ),

  // `append` and `prepend` are keywords only before a name.
  _let_target: $ => seq(
    optional(field('mode', $.let_mode)),
    field('name', choice($._field_identifier, alias(choice(...LET_MODES), $.field_identifier))),
  ),

  let_mode: _ => choice(...LET_MODES),

  let_binding: $ => seq(
    $._let_target,
    optional(field('bits', alias($.angled_range_list, $.range_list))),
    '=',
    field('value', $.value),
  ),

  angled_range_list: $ => seq('<', commaSeparated(field('element', $._range_item)), '>'),

  foreach_statement: $ => seq(
    'foreach',
    field('variable', $.identifier),
    '=',
    field('sequence', choice(alias($.loop_range_list, $.range_list), $._range_item)),
    'in',
    field('body', $._controlled),
  ),

  // In `foreach i = {0, 1}` the braces hold ranges, not bits: a token of its own says so.
  loop_range_list: $ => seq(
    alias(token(prec(1, '{')), '{'),
    commaSeparated(field('element', $._range_item)),
    '}',
  ),

  // An `else` belongs to the nearest `if`.
  if_statement: $ => prec.right(seq(
    'if',
    field('condition', $.value),
    'then',
    field('consequence', $._controlled),
    optional(seq('else', field('alternative', $._controlled))),
  )),

  assert_statement: $ => seq(
    'assert', field('condition', $.value), ',', field('message', $.value), ';',
  ),

  dump_statement: $ => seq('dump', field('message', $.value), ';'),
};
