/** @file Every arith operation of LLVM 16 to 24, by shape and by the clauses that it takes. */
// @ts-check

/** @typedef {'overflow' | 'exact' | 'nneg' | 'rounding' | 'fastmath'} Clause */
/** @typedef {{ names: string[], clauses: Clause[] }} Family */

/**
 * @param {string} names
 * @param {Clause[]} clauses in the order in which they are written
 * @returns {Family}
 */
const family = (names, ...clauses) => ({ names: names.split(' '), clauses });

export const families = {
  constant: [family('constant')],
  unary: [family('negf flush_denormals', 'fastmath')],
  binary: [
    family('addi subi muli shli', 'overflow'),
    family('divsi divui shrsi shrui', 'exact'),
    family('ceildivsi ceildivui floordivsi remsi remui andi ori xori maxsi maxui minsi minui'),
    family('addf subf mulf divf', 'rounding', 'fastmath'),
    family('remf maxf minf maximumf minimumf maxnumf minnumf maximumnumf minimumnumf', 'fastmath'),
  ],
  extendedProduct: [family('mulsi_extended mului_extended')],
  extendedSum: [family('addui_extended subui_extended')],
  integerCompare: [family('cmpi')],
  floatCompare: [family('cmpf', 'fastmath')],
  cast: [
    family('extsi sitofp bitcast fptosi fptoui index_cast'),
    family('extui uitofp index_castui', 'nneg'),
    family('trunci', 'overflow'),
    family('extf', 'fastmath'),
    family('truncf convertf', 'rounding', 'fastmath'),
  ],
  scalingCast: [
    family('scaling_extf', 'fastmath'),
    family('scaling_truncf', 'rounding', 'fastmath'),
  ],
  select: [family('select')],
};

export const keywords = {
  overflow: 'none nsw nuw'.split(' '),
  fastmath: 'none reassoc nnan ninf nsz arcp contract afn fast'.split(' '),
  rounding: 'to_nearest_even downward upward toward_zero to_nearest_away'.split(' '),
  integerPredicate: 'eq ne slt sle sgt sge ult ule ugt uge'.split(' '),
  floatPredicate: 'false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true'.split(' '),
};
