import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const root = new URL('../../', import.meta.url);

/** @param {string} path */
const read = path => readFileSync(new URL(path, root), 'utf8');

const binding = createRequire(import.meta.url)('node-gyp-build')(fileURLToPath(root));

binding.name = 'mlir';
binding.nodeTypeInfo = JSON.parse(read('src/node-types.json'));
for (const kind of ['folds', 'highlights', 'indents', 'injections', 'locals', 'tags', 'textobjects']) {
  binding[`${kind.toUpperCase()}_QUERY`] = read(`queries/${kind}.scm`);
}

// The second name is what `require` returns, in the versions of Node that let it load a module.
export { binding as default, binding as 'module.exports' };
