/** @file Attributes that hold many elements: dense, sparse, resources and dense arrays. */
// @ts-check

import { commaSeparated1, resumable } from './combinators.js';

/**
 * In free-form syntax the type may be elsewhere, so these forms end at their `>`.
 *
 * @param {Symbols} $
 */
export const untypedElements = $ => [
  alias($.untyped_dense, $.dense_elements),
  alias($.untyped_sparse, $.sparse_elements),
  alias($.untyped_resource, $.dense_resource),
];

/**
 * Only a list that starts with a `number_run` can hold more of them, so the scanner looks at a short
 * list just once.
 *
 * @param {Symbols} $
 * @param {RuleOrLiteral} element
 */
const elementList = ($, element) => choice(
  commaSeparated1(field('element', element)),
  seq(field('element', $.number_run), repeat(seq(',', field('element', choice($.number_run, element))))),
);

/** @param {Symbols} $ */
const ofType = $ => seq(':', field('type', $.type));

/** @type {Rules} */
export default {
  dense_elements: $ => choice(seq($._dense_head, '>', ofType($)), seq($._type_first_dense_head, '>')),
  untyped_dense: $ => seq(choice($._dense_head, $._type_first_dense_head), '>'),
  _dense_head: $ => seq('dense', '<', optional(field('value', $._literal))),

  _type_first_dense_head: $ => seq(
    'dense',
    '<',
    field('type', choice($.tensor_type, $.vector_type, $.memref_type, $.dialect_type, $.type_alias)),
    ':',
    field('value', $.attribute),
  ),

  sparse_elements: $ => seq($._sparse_head, '>', ofType($)),
  untyped_sparse: $ => seq($._sparse_head, '>'),
  _sparse_head: $ =>
    seq('sparse', '<', optional(seq(field('indices', $._literal), ',', field('values', $._literal)))),

  dense_resource: $ => seq($._resource_head, '>', ofType($)),
  untyped_resource: $ => seq($._resource_head, '>'),
  _resource_head: $ => seq('dense_resource', '<', field('handle', choice($.identifier, $._string))),

  _literal: $ => choice($._scalar, $.complex_literal, $.element_list, resumable($, $.boolean)),
  _scalar: $ => choice($._integer, $._float, $.boolean, $._string),

  element_list: $ => seq('[', optional(elementList($, $._literal)), ']'),

  complex_literal: $ => seq('(', field('real', $._scalar), ',', field('imaginary', $._scalar), ')'),

  dense_array: $ => seq($._dense_array_head, '>'),

  _dense_array_head: $ => seq(
    'array',
    '<',
    field('type', $.type),
    optional(seq(':', elementList($, choice($._integer, $._float, $.boolean)))),
  ),
};
