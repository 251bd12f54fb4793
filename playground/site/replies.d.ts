// What crates/web answers. Offsets count UTF-16's units.

export type TabName = 'mlir' | 'tablegen';
export type Texts = Record<TabName, string>;
export type Span = [number, number];

/** Both texts, as the browser keeps them. A draft has no key until it is stored. */
export interface Draft { key?: string, formerKey?: string, texts: Texts, isFromLink: boolean, time: number }

export interface Edit { from: number, to: number, insert: string }

export interface Problem {
  span: Span,
  severity: 'error' | 'warning',
  code: string,
  message: string,
  fixes: { title: string, edits: Edit[] }[],
}

/** What keeps the dialect from being loaded whole. */
export interface Gaps { operations: number, files: string[], names: string[], lateNames: string[], hasOtherFault: boolean }

export interface Row {
  kind: string,
  field: string | null,
  isFaulty: boolean,
  isMissing: boolean,
  isOpen: boolean | null,
  depth: number,
  line: number,
  span: Span,
  text: string,
}

export interface Replies {
  edit: null,
  include: null,
  colours: [Span, string][],
  problems: { total: number, listed: Problem[], gaps: Gaps },
  hover: { span: Span, blocks: { text: string, isCode: boolean }[] } | null,
  definition: { span: Span, path?: string } | null,
  completions: { from: number, label: string, detail: string, type: string, snippet: string | null }[],
  format: { edits: Edit[], refusal?: string },
  rows: { total: number, rows: Row[] },
  toggle: null,
  parent: number | null,
  reveal: number | null,
  find: number | null,
}

/** The reply is `undefined` if the engine has stopped, or the text has changed meanwhile. */
export type Ask = <M extends keyof Replies>(method: M, details?: object) => Promise<Replies[M] | undefined>;
