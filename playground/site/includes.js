/** @file What a dialect's `include` lines find, as pairs of a path and a text. */

import standIn from './StandIn.td';

const STOOD_IN_FOR = {
  IR: [
    'AttrTypeBase', 'BuiltinAttributeInterfaces', 'BuiltinTypeInterfaces', 'CommonAttrConstraints', 'CommonTypeConstraints',
    'DialectBase', 'EnumAttr', 'OpAsmInterface', 'OpBase', 'RegionKindInterface', 'SymbolInterfaces',
  ],
  Interfaces: [
    'CallInterfaces', 'CastInterfaces', 'ControlFlowInterfaces', 'FunctionInterfaces', 'InferTypeOpInterface',
    'SideEffectInterfaces',
  ],
};

/** @type {[string, string][]} */
export const standIns = [
  ['StandIn.td', standIn],
  ...Object.entries(STOOD_IN_FOR).flatMap(([folder, names]) =>
    names.map(name => /** @type {[string, string]} */ ([`mlir/${folder}/${name}.td`, 'include "StandIn.td"\n']))),
];

/**
 * The `.td` files of a chosen folder, by their paths under the last `include` in it, or else under the folder.
 *
 * @param {Iterable<File>} files
 * @returns {Promise<[string, string][]>}
 */
export function chosen(files) {
  return Promise.all([...files].filter(file => file.name.endsWith('.td')).map(async file => {
    const parts = file.webkitRelativePath.split('/');
    const root = parts.includes('include') || parts[0] !== 'mlir' ? Math.max(parts.lastIndexOf('include'), 0) + 1 : 0;
    return [parts.slice(root).join('/'), await file.text()];
  }));
}
