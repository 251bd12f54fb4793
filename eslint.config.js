import js from '@eslint/js';
import globals from 'globals';

const grammarFunctions = [
  'alias', 'blank', 'choice', 'field', 'grammar', 'optional', 'prec', 'repeat', 'repeat1', 'reserved', 'seq', 'token',
];

export default [
  { ignores: ['**/target/', 'build/'] },
  js.configs.recommended,
  {
    rules: {
      'eqeqeq': 'error',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['**/grammar.js', '**/grammar/*.js'],
    languageOptions: { globals: Object.fromEntries(grammarFunctions.map(name => [name, 'readonly'])) },
    // Tokens name control characters, and tree-sitter's regular expressions need more escapes than JavaScript's.
    rules: { 'no-control-regex': 'off', 'no-useless-escape': 'off' },
  },
  { files: ['bindings/**', 'scripts/**', 'playground/*.js', '**/*_test.js'], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ['**/*_test.js'], languageOptions: { globals: { process: 'readonly' } } },
  { files: ['playground/**'], languageOptions: { globals: globals.browser } },
];
