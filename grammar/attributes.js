/** @file Builtin attributes, apart from elements, affine maps and locations. */
// @ts-check

import { commaSeparated, commaSeparatedUnrolled } from './combinators.js';

/** @type {Rules} */
export default {
  attribute: $ => choice(
    $.integer,
    alias($._spaced_integer, $.integer),
    $.float,
    alias($._spaced_float, $.float),
    $.string,
    alias($._escaped_string, $.string),
    $.boolean,
    $.unit,
    $.typed_attribute,
    $.array,
    $.dictionary,
    $.symbol_name,
    $.symbol_path,
    $.dense_elements,
    $.sparse_elements,
    $.dense_resource,
    $.dense_array,
    $.strided_layout,
    $.distinct_attribute,
    $.affine_map,
    $.affine_set,
    $.location_attribute,
    $.dialect_attribute,
    $.attribute_alias,
    $.type,
  ),

  unit: _ => 'unit',

  typed_attribute: $ => seq(
    field('value', choice($._integer, $._float, $._string, $.dialect_attribute)),
    ':',
    field('type', $.type),
  ),

  array: $ => seq($._array_head, ']'),
  _array_head: $ => seq('[', commaSeparated(field('element', $.attribute))),

  dictionary: $ => seq($._dictionary_head, '}'),
  _dictionary_head: $ => seq('{', commaSeparatedUnrolled(2, choice(field('entry', $.named_attribute), $._at_key))),

  named_attribute: $ => seq(
    field('key', choice($.identifier, $._string)),
    optional(seq('=', field('value', $.attribute))),
  ),

  symbol_path: $ => seq(
    field('symbol', $.symbol_name),
    repeat1(seq(alias(/:[ \t\r\n]*:/, '::'), field('symbol', $.symbol_name))),
  ),

  strided_layout: $ => seq($._strided_head, '>'),

  _strided_head: $ => seq(
    'strided', '<', '[',
    commaSeparated(field('stride', choice($._integer, $.dynamic))),
    ']',
    optional(seq(',', 'offset', ':', field('offset', choice($._integer, $.dynamic)))),
  ),

  distinct_attribute: $ => seq($._distinct_head, '>'),

  _distinct_head: $ => seq(
    'distinct', '[', field('id', alias($._natural, $.integer)), ']',
    '<', optional(field('value', $.attribute)),
  ),
};
