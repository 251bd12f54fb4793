/** @file Types and attributes that a dialect defines. A body is any text whose brackets balance. */
// @ts-check

import { unrolled } from './combinators.js';
import { untypedElements } from './elements.js';
import { bodyGroups } from './groups.js';

/**
 * `!dialect.name`, `!dialect.name<body>` or `!dialect<body>`.
 *
 * @param {Symbols} $
 * @param {SymbolRule<string>} dotted
 * @param {SymbolRule<string>} undotted
 */
const dialectSymbol = ($, dotted, undotted) => choice(
  prec.right(seq(field('name', alias(dotted, $.dialect_name)), optional(field('body', $.dialect_body)))),
  prec(1, seq(field('name', alias(undotted, $.dialect_name)), field('body', $.dialect_body))),
);

/** @type {Rules} */
export default {
  dialect_type: $ => dialectSymbol($, $._dotted_type, $.type_alias),
  dialect_attribute: $ => dialectSymbol($, $._dotted_attribute, $.attribute_alias),

  dialect_body: $ => seq(token.immediate(prec(1, '<')), optional($._body_items), $._angle_close),

  _body_items: $ => unrolled(7, $._body_item),
  _body_item: $ => choice($._free_item, ',', $._body_text, $._other_character, ...bodyGroups($)),

  // What free-form syntax may hold, in a custom operation and in a dialect body alike.
  _free_item: $ => choice(
    $.identifier,
    seq($._plain_word, $.identifier),
    $.type,
    $.integer,
    $.float,
    $.boolean,
    $._string,
    $.dimension_list,
    $.symbol_name,
    $.symbol_path,
    $.dictionary,
    $.attribute_alias,
    $.dialect_attribute,
    seq($._attribute_word, $._marked_attribute),
    $.location_attribute,
    $.operator,
    ':',
    '=',
    '->',
  ),

  // Behind one token, these stay out of the many states in which any item may come.
  _marked_attribute: $ => choice(
    $.affine_map,
    $.affine_set,
    $.strided_layout,
    $.dense_array,
    $.distinct_attribute,
    ...untypedElements($),
  ),

  operator: _ => token(choice('*', '+', '-', '?', '|', '/', '...')),

  dimension_list: _ => /(([0-9]+|\?|\*)x)+/,

  _other_character: _ => token(prec(-1, /[^ \t\r\n\x00"<>()\[\]{}]/)),
};
