// The bundler reads these as text.
declare module '*.td' { const text: string; export default text; }
declare module '*.mlir' { const text: string; export default text; }
