// @ts-check

/**
 * What `src/scanner.c` decides, in the order of `Token` in `src/scanner/tokens.h`.
 *
 * @param {Symbols} $
 */
export default $ => [
  // Where statements end, and how they are grouped for reuse after an edit.
  $._statement_end,
  $._chunk_start,
  $._chunk_end,

  // Offered in recovery, and never part of a tree: see `resumable`.
  $._resume,

  // Closes a region at the end of the input; `_truncated` then reports that.
  $._cut_short,
  $._truncated,

  // Opening brackets whose meaning depends on what they hold.
  $._region_open,
  $._brace_group_open,
  $._paren_group_open,
  $._bindings_open,
  $._signature_open,

  // Zero-width, before a `}` in free-form brackets.
  $._before_brace,

  // Zero-width: the next token is not the builtin syntax that it resembles.
  $._plain_word,
  $._comparison,

  // Zero-width: the next word starts a `_marked_attribute`.
  $._attribute_word,

  $.number_run,
  $._body_text,

  // Text that no rule accepts, as one token: a compiler's diagnostic, or a brace that closes nothing.
  $._noise,

  // Never produced. Being valid tells the scanner where the parser stands.
  $._in_results,
  $._in_function,
  $._at_key,
  $._after_op_name,
  $._after_attributes,
  $._in_mismatch,
  $._in_recovery,

  // Never produced either, but the runtime may insert it: see `_absent_operand`.
  $._absent,

  // Left to the generated lexer, and listed for the same reason.
  $._quoted_op_name,
  $.escape_sequence,
  '}',

  // Valid everywhere, which makes the scanner run before every token.
  $.comment,
];
