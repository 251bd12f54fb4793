/** @file Literals, names, comments and preprocessor directives. */
// @ts-check

/** Words that cannot be names. */
export const KEYWORDS = [
  'assert', 'bit', 'bits', 'class', 'code', 'dag', 'def', 'defm', 'defset', 'deftype', 'defvar',
  'dump', 'else', 'false', 'field', 'foreach', 'if', 'in', 'include', 'int', 'let', 'list',
  'multiclass', 'string', 'then', 'true',
];

/**
 * A directive that names a macro.
 *
 * @param {GrammarSymbols<string>} $
 * @param {Rule} token
 * @param {string} spelling
 * @returns {SeqRule}
 */
function directive($, token, spelling) {
  return seq(alias(token, spelling), field('name', alias($.identifier, $.macro_name)));
}

/** @type {RuleBuilders<string, never>} */
export default {
  // Before `identifier`, which also matches `0x1F`: on a tie, the earlier rule wins.
  integer: _ => token(choice(/[+-]?[0-9]+/, /0x[0-9a-fA-F]+/, /0b[01]+/)),

  identifier: _ => /[0-9]*[a-zA-Z_][a-zA-Z0-9_]*/,

  _type_identifier: $ => alias($.identifier, $.type_identifier),

  _field_identifier: $ => alias($.identifier, $.field_identifier),

  dag_name: _ => /\$[a-zA-Z_][a-zA-Z0-9_]*/,

  boolean: _ => choice('true', 'false'),

  unset: _ => '?',

  string: $ => choice(
    // Most strings have no escape, and one token is faster than three.
    /"[^"\\\r\n]*"/,
    seq(
      '"',
      repeat(choice($._string_content, $.escape_sequence)),
      token.immediate('"'),
    ),
  ),

  escape_sequence: _ => token.immediate(/\\[\\'"tn]/),

  code_block: $ => seq('[{', optional(field('content', $.code_content)), '}]'),

  line_comment: _ => /\/\/[^\r\n]*/,

  define_directive: $ => directive($, $._define, '#define'),

  ifdef_directive: $ => directive($, $._ifdef, '#ifdef'),

  ifndef_directive: $ => directive($, $._ifndef, '#ifndef'),
};
