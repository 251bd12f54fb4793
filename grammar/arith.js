/** @file The arith dialect: one node kind for each shape, filled from `arith-table.js`. */
// @ts-check

import { families, keywords } from './arith-table.js';
import {
  anyOf, commaSeparated1, opName, operation, optionalAttributes, trailingLocation, valueDef, valueUse,
} from './combinators.js';

/** @typedef {import('./arith-table.js').Clause} Clause */
/** @typedef {import('./arith-table.js').Family} Family */

/** @param {string[]} words */
const oneOf = words => token(anyOf(words));

/**
 * One of the keywords, or a string that stands for it. Any string is taken, since spelling out the
 * quoted keywords would double the lexer.
 *
 * @param {Symbols} $
 * @param {string[]} words
 * @param {SymbolRule<string>} kind
 */
const keywordOrString = ($, words, kind) => choice(alias(oneOf(words), kind), alias($.string, kind));

/**
 * @param {Symbols} $
 * @param {'overflow' | 'fastmath'} keyword
 */
const flags = ($, keyword) => seq(keyword, choice(
  seq('<', commaSeparated1(field('flag', keywordOrString($, keywords[keyword], $.flag))), '>'),
  field('attribute', choice(
    $.attribute_alias,
    $.dialect_attribute,
    alias($.typed_dialect_attribute, $.typed_attribute),
  )),
));

/** @type {Record<Clause, ($: Symbols) => Rule>} */
const clauses = {
  overflow: $ => field('overflow', $.overflow_flags),
  exact: $ => field('exact', alias('exact', $.flag)),
  nneg: $ => field('nneg', alias('nneg', $.flag)),
  rounding: $ => field('rounding', keywordOrString($, keywords.rounding, $.rounding_mode)),
  fastmath: $ => field('fastmath', $.fastmath_flags),
};

/**
 * @param {Symbols} $
 * @param {string[]} names
 */
const operands = ($, ...names) =>
  seq(...names.flatMap(name => [',', field(name, choice(valueUse($), $._absent_operand))]).slice(1));

/**
 * Each binary operation gets a token of its own. That takes the states in which an operation starts past
 * 64 entries, from where the runtime indexes a state instead of searching it.
 *
 * @param {Family} family
 */
const nameOf = family => {
  const names = family.names.map(name => `arith.${name}`);
  return families.binary.includes(family) ? anyOf(names) : oneOf(names);
};

/**
 * An operation from its name through the colon before its types.
 *
 * @param {Symbols} $
 * @param {Family[]} members
 * @param {Rule} inputs what stands between the name and the clauses
 */
const head = ($, members, inputs) => anyOf(members.map(family => seq(
  opName($, nameOf(family)),
  inputs,
  ...family.clauses.map(clause => optional(clauses[clause]($))),
  optionalAttributes($),
  ':',
)));

/**
 * @param {Symbols} $
 * @param {string[]} predicates
 */
const comparison = ($, predicates) =>
  seq(field('predicate', keywordOrString($, predicates, $.predicate)), ',', operands($, 'lhs', 'rhs'));

/**
 * @param {Symbols} $
 * @param {string} name
 */
const type = ($, name = 'type') => field(name, $.type);

/**
 * @param {Symbols} $
 * @param {RuleOrLiteral[]} parts
 */
const located = ($, ...parts) => operation($, seq(...parts, trailingLocation($)));

/**
 * The commonest operation of all, spelled out to save the node of its head.
 *
 * @param {Symbols} $
 */
const plainBinary = $ => prec(1, seq(
  field('result', valueDef($)),
  '=',
  opName($, anyOf(families.binary.map(nameOf))),
  operands($, 'lhs', 'rhs'),
  ':',
  type($),
  trailingLocation($),
));

/** @type {Rules} */
const shapes = {
  arith_constant: $ => located($, $._constant),
  arith_unary: $ => located($, $._unary, type($)),
  arith_binary: $ => choice(plainBinary($), located($, $._binary, type($))),
  arith_compare: $ => located($, $._compare, type($)),
  arith_extended: $ => located($, $._extended),
  arith_cast: $ => located($, $._cast, 'to', type($)),
  arith_select: $ => located($, $._select),
};

export const kinds = Object.keys(shapes);

/** @type {Rules} */
export default {
  ...shapes,

  _constant: $ => prec(1, seq(
    opName($, nameOf(families.constant[0])),
    optional(seq(field('attributes', $.dictionary), optional($._after_attributes))),
    field('value', $.attribute),
  )),

  // The runtime inserts a MISSING token only where that ends a rule. This keeps an operation that lacks
  // an operand whole. Without the second, bare use of the token, the generator would fold the rule away.
  _absent_operand: $ => seq(alias($._absent, $.value_use), optional($._absent)),

  _unary: $ => head($, families.unary, operands($, 'operand')),
  _binary: $ => head($, families.binary, operands($, 'lhs', 'rhs')),

  _compare: $ => choice(
    head($, families.integerCompare, comparison($, keywords.integerPredicate)),
    head($, families.floatCompare, comparison($, keywords.floatPredicate)),
  ),

  _extended: $ => choice(
    seq(head($, families.extendedProduct, operands($, 'lhs', 'rhs')), type($)),
    seq(head($, families.extendedSum, operands($, 'lhs', 'rhs')), type($), ',', type($, 'overflow_type')),
  ),

  _cast: $ => choice(
    seq($._plain_cast, type($, 'in_type')),
    seq($._scaling_cast, type($, 'in_type'), ',', type($, 'scale_type')),
  ),

  _plain_cast: $ => head($, families.cast, operands($, 'in')),
  _scaling_cast: $ => head($, families.scalingCast, operands($, 'in', 'scale')),

  _select: $ => seq(
    head($, families.select, operands($, 'condition', 'true_value', 'false_value')),
    optional(seq(type($, 'condition_type'), ',')),
    type($),
  ),

  overflow_flags: $ => flags($, 'overflow'),
  fastmath_flags: $ => flags($, 'fastmath'),

  typed_dialect_attribute: $ =>
    prec(1, seq(field('value', $.dialect_attribute), ':', field('type', $.type))),
};
