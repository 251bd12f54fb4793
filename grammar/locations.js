/** @file Source locations. */
// @ts-check

import { commaSeparated, resumable } from './combinators.js';

/**
 * @param {Symbols} $
 * @param {string} name
 */
const position = ($, name) => field(name, alias($._natural, $.integer));

/** @type {Rules} */
export default {
  location_attribute: $ => seq($._location_head, ')'),
  _location_head: $ => seq('loc', '(', field('value', $.location)),

  location: $ => choice(
    $.unknown_location,
    $.file_location,
    $.name_location,
    $.callsite_location,
    $.fused_location,
    $.attribute_alias,
    $.dialect_attribute,
    resumable($, $.unknown_location),
  ),

  unknown_location: _ => 'unknown',

  file_location: $ => seq(
    field('file', $._string),
    ':',
    position($, 'line'),
    optional(seq(
      ':',
      position($, 'column'),
      optional(seq('to', optional(position($, 'end_line')), ':', position($, 'end_column'))),
    )),
  ),

  name_location: $ => seq(field('name', $._string), optional(seq('(', field('child', $.location), ')'))),

  callsite_location: $ =>
    seq('callsite', '(', field('callee', $.location), 'at', field('caller', $.location), ')'),

  fused_location: $ => seq(
    'fused',
    optional(seq('<', field('metadata', $.attribute), '>')),
    '[', commaSeparated(field('element', $.location)), ']',
  ),
};
