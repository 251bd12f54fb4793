/** @file Says in words what the pasted dialect lacks, and how to add it. */

/** @import { Gaps } from './replies.js' */

const MAX_LISTED = 6;

/** @param {string[]} names */
function listed(names) {
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return names.slice(0, MAX_LISTED).join(', ') + more;
}

/**
 * What was loaded, and a sentence or two for each kind of gap. There are none if the dialect is whole.
 *
 * @param {Gaps} gaps
 * @returns {string[]}
 */
export function advice({ operations, files, names, lateNames, hasOtherFault }) {
  const sentences = [];
  if (files.length > 0) {
    sentences.push(`Includes not found: ${listed(files)}. Press “Includes…” and choose the folder that these paths start from, ` +
      'or paste each file’s text in place of its include line. If you have pasted a file already, delete the line.');
  }
  if (names.length > 0) {
    sentences.push(`Names not known: ${listed(names)}. The page has only a short stand-in for MLIR’s files. ` +
      'Press “Includes…” and choose LLVM’s mlir/include or your project’s folder, or paste the definitions above their use.');
  }
  if (lateNames.length > 0) sentences.push(`Used before they are defined: ${listed(lateNames)}. Move their definitions up.`);
  if (hasOtherFault) sentences.push('Dialect.td has a fault. Its tab lists the first.');
  if (sentences.length === 0) return [];
  const count = `${operations} operation${operations === 1 ? '' : 's'}`;
  const lead = operations === 0
    ? 'No operation of Dialect.td could be read, so the MLIR is not checked against it.'
    : `Dialect.td is loaded only in part. The MLIR is checked against what could be read of ${count}.`;
  return [lead, ...sentences];
}
