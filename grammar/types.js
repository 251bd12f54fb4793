/** @file Builtin types. */
// @ts-check

import { commaSeparated, commaSeparatedUnrolled, resumable, unrolled } from './combinators.js';
import FLOAT_TYPES from './float-types.js';
import { commonType, commonWord, INTEGER_TYPE } from './tuning.js';

/** @param {Symbols} $ */
const nonFunctionTypes = $ => [
  $.integer_type,
  $.float_type,
  $.index_type,
  $.none_type,
  $.token_type,
  $.complex_type,
  $.tuple_type,
  $.vector_type,
  $.tensor_type,
  $.memref_type,
  $.dialect_type,
  $.type_alias,
];

/** @param {Symbols} $ */
const size = $ => alias($._decimal, $.integer);

/** @param {Symbols} $ */
const times = $ => alias($._times, 'x');

/**
 * @param {Symbols} $
 * @param {RuleOrLiteral} extent
 */
const dimension = ($, extent) => seq(field('dimension', extent), times($));

/** @param {Symbols} $ */
const shapeAndElement = $ => seq(
  optional(choice(unrolled(4, dimension($, $._extent)), dimension($, $.unranked))),
  field('element', commonType($)),
);

/** @type {Rules} */
export default {
  type: $ => choice(...nonFunctionTypes($), $.function_type, resumable($, $.none_type)),
  _non_function_type: $ => choice(...nonFunctionTypes($)),

  integer_type: _ => INTEGER_TYPE,
  float_type: _ => token(choice(...FLOAT_TYPES)),
  index_type: _ => 'index',
  none_type: _ => 'none',
  token_type: _ => 'token',

  complex_type: $ => seq($._complex_head, '>'),
  _complex_head: $ => seq('complex', '<', field('element', $.type)),

  tuple_type: $ => seq($._tuple_head, '>'),
  _tuple_head: $ => seq('tuple', '<', commaSeparated(field('element', $.type))),

  function_type: $ => seq(
    $._function_inputs,
    choice(field('output', $._non_function_type), seq($._function_outputs, ')')),
  ),

  _function_inputs: $ => seq('(', commaSeparatedUnrolled(2, field('input', commonType($))), ')', '->'),
  _function_outputs: $ => seq('(', commaSeparated(field('output', $.type))),

  vector_type: $ => seq($._vector_head, '>'),

  _vector_head: $ => seq(
    commonWord($, 'vector'),
    '<',
    optional(unrolled(3, dimension($, $._vector_extent))),
    field('element', $.type),
  ),

  _vector_extent: $ => choice(size($), $.scalable_dimension),

  // LLVM 16 lets one pair of brackets hold several sizes.
  scalable_dimension: $ =>
    seq('[', field('size', size($)), repeat(seq(times($), field('size', size($)))), ']'),

  _extent: $ => choice(size($), $.dynamic),

  tensor_type: $ => seq($._tensor_head, '>'),
  _tensor_head: $ => seq(commonWord($, 'tensor'), '<', shapeAndElement($), optional($._encoding)),
  _encoding: $ => seq(',', optional(field('encoding', $.attribute))),

  memref_type: $ => seq($._memref_head, '>'),
  _memref_head: $ => seq(commonWord($, 'memref'), '<', shapeAndElement($), optional($._memref_parameters)),

  // Only the definition of an alias tells whether it is a layout or a memory space.
  _memref_parameters: $ => choice(
    seq(repeat($._memref_layout), ',', field('memory_space', $.attribute)),
    prec(1, seq(repeat($._memref_layout), ',', field('layout', choice($.strided_layout, $.affine_map)))),
    prec(1, seq(repeat1($._memref_layout), ',', field('memory_space', $.attribute_alias))),
    prec(1, seq(',', field('layout_or_memory_space', $.attribute_alias))),
  ),

  _memref_layout: $ => seq(',', field('layout', $.attribute)),

  dynamic: _ => '?',
  unranked: _ => '*',

  // A plain 'x' would become a keyword, and `xf32` a word. NUL is a blank, so it changes nothing else.
  _times: _ => /x\x00?/,
};
