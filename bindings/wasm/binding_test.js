import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Language, Parser, Query } from 'web-tree-sitter';

const packaged = path => readFileSync(new URL(import.meta.resolve(`tree-sitter-mlir/${path}`)));

await Parser.init();
const mlir = await Language.load(packaged('tree-sitter-mlir.wasm'));
const parser = new Parser().setLanguage(mlir);

test('parses and highlights', () => {
  const root = parser.parse('%c = arith.addi %a, %b : i32\nt.scope { t.use @f }').rootNode;
  assert.equal(root.hasError, false);
  assert.equal(root.firstNamedChild.childForFieldName('rhs').text, '%b');
  const captures = new Query(mlir, String(packaged('queries/highlights.scm'))).captures(root);
  assert.equal(captures.findLast(({ node }) => node.text === '@f').name, 'string.special.symbol');
});

test('imports nothing that a host may lack', () => {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(packaged('tree-sitter-mlir.wasm')));
  const everywhere = ['calloc', 'free', 'malloc', 'memcmp', 'memcpy', 'memset', 'realloc', 'strcmp', 'strlen', 'strncmp'];
  assert.deepEqual(imports.filter(({ kind, name }) => kind === 'function' && !everywhere.includes(name)), []);
});
