/** @file Names, numbers, strings and comments. */
// @ts-check

const BARE_NAME = /[a-zA-Z_][a-zA-Z0-9_$.]*/;
const SUFFIX = /[0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*/;
const UNDOTTED_SUFFIX = /[0-9]+|[a-zA-Z_$\-][a-zA-Z0-9_$\-]*/;
const DOTTED_SUFFIX = /([a-zA-Z_$\-][a-zA-Z0-9_$\-]*)?\.[a-zA-Z0-9_$.\-]*/;
const NATURAL = /[0-9]+|0x[0-9a-fA-F]+/;
const UNSIGNED_FLOAT = /[0-9]+\.[0-9]*([eE][+\-]?[0-9]+)?/;
const ESCAPE = /\\(["\\nt]|[0-9a-fA-F]{2})/;
const STRING_CHARACTER = /[^"\\\n\v\f]/;
const QUOTED = seq('"', repeat(choice(STRING_CHARACTER, ESCAPE)), '"');

/** @type {Rules} */
export default {
  value_use: _ => token(seq('%', SUFFIX)),
  result_index: _ => token(prec(1, /#[0-9]+/)),
  successor: _ => token(seq('^', SUFFIX)),
  symbol_name: _ => token(seq('@', choice(BARE_NAME, QUOTED))),
  type_alias: _ => token(seq('!', UNDOTTED_SUFFIX)),
  attribute_alias: _ => token(seq('#', UNDOTTED_SUFFIX)),
  _dotted_type: _ => token(seq('!', DOTTED_SUFFIX)),
  _dotted_attribute: _ => token(seq('#', DOTTED_SUFFIX)),
  _quoted_op_name: _ => token(QUOTED),

  boolean: _ => token(choice('true', 'false')),
  integer: _ => token(seq(optional('-'), NATURAL)),
  float: _ => token(seq(optional('-'), UNSIGNED_FLOAT)),
  _natural: _ => NATURAL,
  _decimal: _ => /[0-9]+/,
  _unsigned_float: _ => UNSIGNED_FLOAT,

  // MLIR reads the sign as a token of its own, so blanks and comments may follow it.
  _integer: $ => choice($.integer, alias($._spaced_integer, $.integer)),
  _float: $ => choice($.float, alias($._spaced_float, $.float)),
  _spaced_integer: $ => seq('-', $._natural),
  _spaced_float: $ => seq('-', $._unsigned_float),

  // A string is a leaf unless it holds escapes.
  _string: $ => choice($.string, alias($._escaped_string, $.string)),
  string: _ => token(seq('"', repeat(STRING_CHARACTER), '"')),

  _escaped_string: $ => seq(
    $._string_head,
    repeat(choice($.escape_sequence, $._string_text)),
    alias(token.immediate(prec(2, '"')), '"'),
  ),

  _string_head: _ => token(seq('"', repeat(STRING_CHARACTER))),
  _string_text: _ => token.immediate(prec(1, repeat1(STRING_CHARACTER))),
  escape_sequence: _ => token.immediate(ESCAPE),

  // In one set with other characters, a NUL would stand for the end of the input.
  comment: _ => /\/\/[^\r\n\x00]*(\x00[^\r\n\x00]*)*/,

  identifier: _ => BARE_NAME,
};
