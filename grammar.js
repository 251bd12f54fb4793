/**
 * @file MLIR grammar for tree-sitter. The rules live in `grammar/`, one file a topic.
 *
 * Two habits recur. A bracketed construct is a hidden `_…_head` and its closing bracket: the generator
 * copies a rule's own states for each context, but shares those of the head. And a rule that has
 * fields and is only ever aliased still gets a visible name, or its parent would inherit the fields.
 *
 * @license MIT
 */

/// <reference types="tree-sitter-cli/dsl" />
/// <reference path="./grammar/rules.d.ts" />
// @ts-check

import affine from './grammar/affine.js';
import arith from './grammar/arith.js';
import attributes from './grammar/attributes.js';
import custom from './grammar/custom.js';
import dialects from './grammar/dialects.js';
import elements from './grammar/elements.js';
import externals from './grammar/externals.js';
import file from './grammar/file.js';
import groups from './grammar/groups.js';
import locations from './grammar/locations.js';
import operations from './grammar/operations.js';
import tokens from './grammar/tokens.js';
import tuning from './grammar/tuning.js';
import types from './grammar/types.js';

export default grammar({
  name: 'mlir',
  word: $ => $.identifier,
  externals,
  // With a rule of their own, spaces are the first thing that the lexer tests for, not the last.
  extras: $ => [/ +/, /[\t\r\n\x00]/, $.comment],
  supertypes: $ => [$.operation, $.type, $.attribute, $.location, $.affine_expression],

  rules: {
    ...file,
    ...operations,
    ...arith,
    ...custom,
    ...groups,
    ...tuning,
    ...types,
    ...attributes,
    ...elements,
    ...dialects,
    ...affine,
    ...locations,
    ...tokens,
  },
});
