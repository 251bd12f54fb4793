/** @file Operations whose syntax MLIR itself defines, with their regions and blocks. */
// @ts-check

import { kinds as arithKinds } from './arith.js';
import {
  chunkOf, commaSeparated, commaSeparated1, commaSeparatedUnrolled, opName, operation, optionalAttributes, results, runOf,
  trailingLocation, valueDef, valueUse,
} from './combinators.js';
import { commonType } from './tuning.js';

/** @param {Symbols} $ */
const keywordAttributes = $ => optional(seq('attributes', field('attributes', $.dictionary)));

/** @param {Symbols} $ */
const argumentTail = $ => seq(
  field('type', commonType($)),
  optionalAttributes($),
  trailingLocation($),
);

/** @param {Symbols} $ */
const func = $ => seq(
  $._func_header,
  keywordAttributes($),
  optional(field('region', $.region)),
  trailingLocation($),
  optional($._in_function),
);

/** @param {Symbols} $ */
const indexedValue = $ => seq(field('name', alias($.value_use, $.value_name)), field('index', $.result_index));

/** @type {Rules} */
export default {
  operation: $ => choice(
    $.generic_operation,
    $.module_operation,
    $.func_operation,
    ...arithKinds.map(kind => $[kind]),
    $.custom_operation,
  ),

  // Any but a lone name, which `operation` spells out to save a node.
  _results: $ => {
    const group = field('result', alias($.result_group, $.value_def));
    const result = choice(field('result', valueDef($)), group);
    return choice(group, seq(result, repeat1(seq(',', optional($._in_results), result))));
  },

  result_group: $ => seq(
    field('name', alias($.value_use, $.value_name)),
    ':',
    field('count', alias($._natural, $.integer)),
  ),

  indexed_value: indexedValue,
  indexed_argument: indexedValue,

  generic_operation: $ => operation($, choice(
    seq($._generic_head, optional(seq($._regions, ')')), $._generic_tail),
    seq($._generic_head, $._regions, $._cut_short),
  )),

  _generic_head: $ => seq(
    opName($, $._quoted_op_name),
    '(', commaSeparated(field('operand', valueUse($))), ')',
    optional($._successors),
    optional($._properties),
  ),

  _successors: $ => seq('[', commaSeparated1(field('successor', $.successor)), ']'),
  _properties: $ => seq('<', field('properties', $.attribute), '>'),
  _regions: $ => seq('(', commaSeparated1(field('region', $.region))),

  _generic_tail: $ => seq(
    optionalAttributes($),
    ':',
    field('type', choice($.function_type, $.type_alias)),
    trailingLocation($),
  ),

  module_operation: $ => operation($, $._module),

  _module: $ => seq(
    opName($, token(choice('module', 'builtin.module'))),
    optional(field('symbol', $.symbol_name)),
    optional(field('properties', $.angle_group)),
    keywordAttributes($),
    field('region', $.region),
    trailingLocation($),
  ),

  _func_inputs: $ => seq(
    opName($, 'func.func'),
    optional(field('visibility', $.visibility)),
    field('symbol', $.symbol_name),
    '(',
    choice(commaSeparatedUnrolled(3, field('argument', $.func_argument)), $._unnamed_arguments),
    ')',
  ),

  _func_header: $ => seq($._func_inputs, optional(seq('->', choice(
    field('return', alias($.bare_func_result, $.func_result)),
    seq('(', commaSeparated(field('return', $.func_result)), ')'),
  )))),

  // Results are a fault here, so only that case pays for a node.
  func_operation: $ => choice(func($), seq(results($), $._func)),
  _func: func,

  visibility: _ => token(choice('public', 'private', 'nested')),

  _unnamed_arguments: $ => commaSeparated1(field('argument', alias($.unnamed_argument, $.func_argument))),

  func_argument: $ => seq(field('name', valueDef($)), ':', argumentTail($)),
  unnamed_argument: argumentTail,

  func_result: $ => seq(field('type', commonType($)), optionalAttributes($)),
  bare_func_result: $ => field('type', $._non_function_type),

  region: $ => seq(
    alias($._region_open, '{'),
    optional(field('block', alias($._chunks, $.block))),
    repeat(field('block', $.block)),
    choice('}', $._cut_short),
  ),

  block: $ => seq(
    field('label', alias($.successor, $.block_label)),
    optional(seq('(', commaSeparated(field('argument', $.block_argument)), ')')),
    ':',
    optional($._chunks),
  ),

  block_argument: $ => seq(
    field('name', choice(valueDef($), alias($.indexed_argument, $.value_def))),
    ':',
    field('type', $.type),
    trailingLocation($),
  ),

  _chunks: $ => repeat1(chunkOf($, $.operation, $._run)),
  _run: $ => runOf($, $.operation, 6),
};
