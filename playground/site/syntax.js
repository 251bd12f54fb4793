/** @file What the page shows of a tree, as plain data. */

/** @import { Query, Tree, Node } from 'web-tree-sitter' */
/** @typedef {{ node: Node, depth: number, field: string | null }} Row */

/**
 * Each node that is named or missing, in the order of the text. It does not recurse, so any depth is safe.
 *
 * @param {Tree} tree
 * @returns {Generator<Row>}
 */
export function* rows(tree) {
  const cursor = tree.walk();
  try {
    for (let depth = 0; ;) {
      if (cursor.nodeIsNamed || cursor.nodeIsMissing) {
        yield { node: cursor.currentNode, depth, field: cursor.currentFieldName };
      }
      if (cursor.gotoFirstChild()) {
        depth++;
        continue;
      }
      while (!cursor.gotoNextSibling()) {
        if (!cursor.gotoParent()) return;
        depth--;
      }
    }
  } finally {
    cursor.delete();
  }
}

/**
 * The outermost errors. A missing token that the grammar hides has no node, so its parent stands for it.
 *
 * @param {Tree} tree
 * @returns {Node[]}
 */
export function errors(tree) {
  const found = [];
  const pending = tree.rootNode.hasError ? [tree.rootNode] : [];
  for (let node; (node = pending.pop());) {
    const faulty = node.isError ? [] : node.children.filter(child => child.hasError);
    if (faulty.length === 0) found.push(node);
    for (const child of faulty.reverse()) pending.push(child);
  }
  return found;
}

/** @param {Node} error */
export function describe(error) {
  if (error.isMissing) return `missing ${error.type}`;
  if (!error.isError) return `incomplete ${error.type}`;
  const [line] = error.text.trim().split('\n', 1);
  return line ? `cannot parse ${line.slice(0, 60)}` : 'something is missing';
}

/**
 * The text in runs of one look. An inner node wins over an outer one, and a later pattern over an earlier.
 *
 * @param {string} text
 * @param {Tree} tree
 * @param {Query} highlights
 * @param {Node[]} faults
 * @returns {Generator<{ text: string, classes: string }>}
 */
export function* runs(text, tree, highlights, faults) {
  /** @type {string[]} */
  const classes = new Array(text.length).fill('');
  const captures = highlights.captures(tree.rootNode)
    .map(({ node, name, patternIndex }) => ({ start: node.startIndex, end: node.endIndex, name, patternIndex }))
    .sort((a, b) => a.start - b.start || b.end - a.end || a.patternIndex - b.patternIndex);
  for (const { start, end, name } of captures) classes.fill(name.replaceAll('.', ' '), start, end);
  for (const { startIndex, endIndex } of faults) {
    // What is missing has no text, so the character before it takes the mark.
    const first = startIndex < endIndex ? startIndex : Math.max(startIndex - 1, 0);
    for (let index = first; index < endIndex; index++) classes[index] += ' error';
  }
  for (let start = 0, end = 1; end <= text.length; end++) {
    if (classes[end] === classes[start]) continue;
    yield { text: text.slice(start, end), classes: classes[start] };
    start = end;
  }
}
