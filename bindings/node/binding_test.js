import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import Parser from 'tree-sitter';
import mlir from 'tree-sitter-mlir';

const parser = new Parser();
parser.setLanguage(mlir);
const root = parser.parse('// é\n%c = arith.addi %a, %b : i32\nt.use @f').rootNode;

test('parses operations with their fields', () => {
  assert.equal(root.hasError, false);
  assert.deepEqual(root.namedChildren.map(node => node.type), ['comment', 'arith_binary', 'custom_operation']);
  assert.equal(root.namedChildren[1].childForFieldName('rhs')?.text, '%b');
});

test('every query compiles', () => {
  const queries = Object.entries(mlir).filter(([name]) => name.endsWith('_QUERY'));
  assert.equal(queries.length, 7);
  for (const [, source] of queries) new Parser.Query(mlir, String(source));
});

test('highlights', () => {
  const captures = new Parser.Query(mlir, mlir.HIGHLIGHTS_QUERY).captures(root);
  assert.equal(captures.findLast(({ node }) => node.text === '@f')?.name, 'string.special.symbol');
});

test('can be required', () => {
  assert.equal(createRequire(import.meta.url)('tree-sitter-mlir'), mlir);
});
