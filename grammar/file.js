/** @file What stands at the top level of a file. */
// @ts-check

import { chunkOf, commaSeparated, runOf } from './combinators.js';

/** @type {Rules} */
export default {
  // Nothing can follow `_truncated`, so a file that stops inside a region gets `MISSING "}"`, and `_decoy`
  // has a use that no text reaches.
  source_file: $ => seq(
    repeat(chunkOf($, $._top_level_statement, $._top_level_run)),
    optional(seq($._truncated, optional($._decoy), '}')),
  ),

  _top_level_run: $ => runOf($, $._top_level_statement, 2),

  _top_level_statement: $ => choice(
    $.operation,
    $.type_alias_definition,
    $.attribute_alias_definition,
    $.file_metadata,
  ),

  type_alias_definition: $ => seq(field('name', $.type_alias), '=', field('value', $.type)),

  attribute_alias_definition: $ =>
    seq(field('name', $.attribute_alias), '=', field('value', $.attribute)),

  file_metadata: $ => seq('{-#', commaSeparated(field('entry', $.metadata_entry)), '#-}'),

  metadata_entry: $ => seq(
    field('key', choice($.identifier, $._string)),
    ':',
    field('value', choice($.metadata_group, $._string, $.boolean)),
  ),

  metadata_group: $ => seq('{', commaSeparated(field('entry', $.metadata_entry)), '}'),
};
