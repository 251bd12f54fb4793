/** @file What a dialect's `include` lines find, as pairs of a path and a text. */

import standIn from './StandIn.td';

const STOOD_IN_FOR = {
  IR: [
    'AttrTypeBase', 'BuiltinAttributeInterfaces', 'BuiltinAttributes', 'BuiltinTypeInterfaces', 'BuiltinTypes',
    'CommonAttrConstraints', 'CommonTypeConstraints', 'Constraints', 'DialectBase', 'EnumAttr', 'Interfaces', 'OpAsmInterface',
    'OpBase', 'Traits', 'RegionKindInterface', 'SymbolInterfaces',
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

const STORE = 'includes';

/**
 * Runs one transaction on the added files. They are in IndexedDB, since LLVM's are too large for `localStorage`.
 *
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => T} work
 * @returns {Promise<T>}
 */
function inStore(mode, work) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open('mlir-playground', 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const result = work(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** @returns {Promise<[string, string][]>} the files that were added earlier, or none if the browser gives no leave */
export const kept = () => inStore('readonly', store => store.getAll()).then(request => request.result, () => []);

/**
 * Rejects if the browser has no room, or gives no leave.
 *
 * @param {[string, string][]} files
 */
export const keep = files => inStore('readwrite', store => files.forEach(file => store.put(file, file[0])));

export const forget = () => inStore('readwrite', store => store.clear());
