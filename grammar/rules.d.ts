/** The `$` that a rule receives. */
type Symbols = GrammarSymbols<string>;

/** What each topic file exports. */
type Rules = Record<string, ($: Symbols) => RuleOrLiteral>;
