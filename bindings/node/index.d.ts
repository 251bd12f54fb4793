interface NodeKind {
  type: string;
  named: boolean;
}

interface Children {
  multiple: boolean;
  required: boolean;
  types: NodeKind[];
}

/** An entry of `node-types.json`. */
type NodeInfo = NodeKind & (
  | { subtypes: NodeKind[] }
  | { fields: Record<string, Children>; children: Children[] }
);

/** The MLIR grammar, for `Parser.setLanguage` and `new Parser.Query`. */
declare const mlir: {
  name: 'mlir';
  /** The compiled grammar, which only the `tree-sitter` package can read. */
  language: any;
  /** Every node kind and its fields. */
  nodeTypeInfo: NodeInfo[];
  FOLDS_QUERY: string;
  HIGHLIGHTS_QUERY: string;
  INDENTS_QUERY: string;
  INJECTIONS_QUERY: string;
  LOCALS_QUERY: string;
  TAGS_QUERY: string;
  TEXTOBJECTS_QUERY: string;
};

export default mlir;
