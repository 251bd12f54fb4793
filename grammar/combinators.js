/** @file Shapes that many rules share. */
// @ts-check

/** @param {RuleOrLiteral[]} rules */
export const anyOf = rules => rules.length === 1 ? rules[0] : choice(...rules);

/** @param {RuleOrLiteral} rule */
export const commaSeparated1 = rule => seq(rule, repeat(seq(',', rule)));

/** @param {RuleOrLiteral} rule */
export const commaSeparated = rule => optional(commaSeparated1(rule));

/**
 * As `commaSeparated`, but the first `count` elements take no turn of a repetition: see `unrolled`.
 *
 * @param {number} count
 * @param {RuleOrLiteral} rule
 */
export const commaSeparatedUnrolled = (count, rule) => optional(seq(rule, optional(unrolled(count - 1, seq(',', rule)))));

/**
 * Any non-empty prefix of `rules`, as long as the input allows.
 *
 * @param {RuleOrLiteral[]} rules
 * @returns {RuleOrLiteral}
 */
export const prefixOf = ([first, ...rest]) =>
  rest.length ? prec.right(seq(first, optional(prefixOf(rest)))) : first;

/**
 * The same language as `repeat1(rule)`, but faster. The runtime allocates two nodes for each turn of
 * a repetition, and none for the first `count` elements here.
 *
 * @param {number} count
 * @param {RuleOrLiteral} rule
 */
export const unrolled = (count, rule) => prefixOf([...Array(count).fill(rule), repeat1(rule)]);

/**
 * Makes a rule that nests a place where recovery can resume. The token is never shifted, so `kind`
 * may be any leaf that the rule already has.
 *
 * @param {Symbols} $
 * @param {SymbolRule<string>} kind
 */
export const resumable = ($, kind) => alias($._resume, kind);

/**
 * A stretch of statements. It starts and ends with a token, which lets an edit elsewhere reuse it
 * whole. A statement may be absent, so that recovery can drop a broken one and keep its neighbours.
 * The scanner never gives a `_chunk_end` alone: being valid lets recovery resume between two chunks.
 *
 * @param {Symbols} $
 * @param {Rule} statement
 * @param {Rule} run the rule that `runOf` makes for the same statement
 */
export const chunkOf = ($, statement, run) =>
  seq(optional(seq($._chunk_start, optional(statement), optional(seq(run, repeat(run))))), $._chunk_end);

/**
 * A few more statements of a chunk, which share one node.
 *
 * @param {Symbols} $
 * @param {Rule} statement
 * @param {number} count
 */
export const runOf = ($, statement, count) => prefixOf(Array(count).fill([$._statement_end, statement]).flat());

/**
 * A value being used. It is a leaf, unless it picks one result of a group, as `%r#0` does.
 *
 * @param {Symbols} $
 */
export const valueUse = $ => choice($.value_use, alias($.indexed_value, $.value_use));

/** @param {Symbols} $ */
export const valueDef = $ => alias($.value_use, $.value_def);

/**
 * The names that an operation defines, and the `=` after them.
 *
 * @param {Symbols} $
 */
export const results = $ => seq(choice(field('result', valueDef($)), $._results), '=');

/**
 * An operation: its results, if any, and then `rest`, which starts with the name.
 *
 * @param {Symbols} $
 * @param {RuleOrLiteral} rest
 */
export const operation = ($, rest) => seq(optional(results($)), rest);

/**
 * @param {Symbols} $
 * @param {RuleOrLiteral} token
 */
export const opName = ($, token) => field('name', alias(token, $.op_name));

/** @param {Symbols} $ */
export const trailingLocation = $ => optional(field('location', $.location_attribute));

/** @param {Symbols} $ */
export const optionalAttributes = $ => optional(field('attributes', $.dictionary));
