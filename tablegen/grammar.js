/**
 * @file TableGen grammar for tree-sitter
 * @license MIT
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

import operators from './grammar/operators.js';
import records from './grammar/records.js';
import statements from './grammar/statements.js';
import tokens, { KEYWORDS } from './grammar/tokens.js';
import types from './grammar/types.js';
import values from './grammar/values.js';

export default grammar({
  name: 'tablegen',

  // In the order of `enum Token` in src/scanner.c.
  externals: $ => [
    $.block_comment,
    $.code_content,
    $._string_content,
    $._define,
    $._ifdef,
    $._ifndef,
    $.else_directive,
    $.endif_directive,
    '#',
    $._error_recovery,
  ],

  // A directive may stand between any two tokens, so a conditional region is not a node.
  extras: $ => [
    /\s/,
    $.line_comment,
    $.block_comment,
    $.define_directive,
    $.ifdef_directive,
    $.ifndef_directive,
    $.else_directive,
    $.endif_directive,
  ],

  word: $ => $.identifier,

  reserved: { global: _ => KEYWORDS },

  supertypes: $ => [$.statement, $.body_item, $.type, $.value],

  inline: $ => [$._type_identifier, $._field_identifier, $._range_item, $._controlled, $._let_target],

  // A rule that is only ever aliased has a visible name if it has fields: a hidden one would lend
  // them to its parent.
  rules: {
    source_file: $ => repeat($.statement),

    ...statements,
    ...records,
    ...types,
    ...values,
    ...operators,
    ...tokens,
  },
});
