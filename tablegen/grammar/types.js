/** @file Types. */
// @ts-check

/** @type {RuleBuilders<string, never>} */
export default {
  type: $ => choice($.primitive_type, $.bits_type, $.list_type, $._type_identifier),

  primitive_type: _ => choice('bit', 'int', 'string', 'code', 'dag'),

  bits_type: $ => seq('bits', '<', field('width', $.integer), '>'),

  list_type: $ => seq('list', '<', field('element', $.type), '>'),
};
