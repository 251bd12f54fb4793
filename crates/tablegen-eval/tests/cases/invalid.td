// case: syntax/missing-semicolon
// error: syntax error: expected `;` after `1`, not `}`
def R { int a = 1 }

// -----

// case: syntax/semicolon-after-body
// error: syntax error: no `;` follows a body in braces
def R { int a = 1; };

// -----

// case: syntax/unterminated-nested-comment
// error: unterminated comment (comments nest)
def R;
/* a /* b */

// -----

// case: syntax/unterminated-code-block
// error: unterminated code block: expected `}]`
def R { code c = [{ a } ]; }

// -----

// case: syntax/unknown-escape
// error: unknown escape `\x`: there are only `\\`, `\'`, `\"`, `\t` and `\n`
def R { string s = "\x41"; }

// -----

// case: syntax/string-spans-lines
// error: unterminated string: it must end on its line
def R { string s = "a
b"; }

// -----

// case: syntax/sign-apart-from-digits
// error: syntax error: a sign must touch the digits of its number
def R { int a = - 1; }

// -----

// case: syntax/negative-hex
// error: syntax error: a hexadecimal or binary number cannot have a sign
def R { int a = -0x1; }

// -----

// case: syntax/keyword-as-field-name
// error: syntax error: expected a name after `int`, not the keyword `then`
def R { int then = 1; }

// -----

// case: syntax/empty-template-parameters
// error: syntax error: expected a type after `<`, not `>`
class A<>;

// -----

// case: syntax/trailing-comma-in-dag
// error: syntax error: this list cannot end with a comma
def op;
def R { dag d = (op 1,); }

// -----

// case: syntax/trailing-comma-in-operator
// error: syntax error: this list cannot end with a comma
def R { int a = !add(1, 2,); }

// -----

// case: syntax/literal-as-dag-operator
// error: syntax error: expected a record as the dag's operator after `(`, not `1`
def R { dag d = (1 2); }

// -----

// case: syntax/unknown-operator
// error: unknown operator `!mod`
def R { int a = !mod(5, 2); }

// -----

// case: syntax/bits-width-not-a-literal
// error: syntax error: expected an integer literal after `<`, not `n`
defvar n = 2;
def R { bits<n> b = 1; }

// -----

// case: syntax/braces-in-top-level-let
// error: syntax error: expected `=` after `b`, not `{`
class A { bits<2> b = 0; }
let b{0} = 1 in def R : A;

// -----

// case: syntax/if-without-then
// error: syntax error: expected `then` after `1`, not `def`
if 1 def R;

// -----

// case: syntax/foreach-in-record-body
// error: syntax error: expected a field, `let`, `defvar`, `assert`, `dump` or `}` after `{`, not `foreach`
def R { foreach i = [1] in int a = i; }

// -----

// case: syntax/empty-multiclass
// error: syntax error: expected a statement after `{`, not `}`
multiclass M {}

// -----

// case: syntax/defm-with-body
// error: syntax error: expected `;` or `,` after `M`, not `{`
multiclass M { def a; }
defm X : M { }

// -----

// case: syntax/positional-after-named
// error: a positional argument cannot follow a named one
class A<int a, int b> { int s = !add(a, b); }
def R : A<a = 1, 2>;

// -----

// case: syntax/define-with-value
// error: only a comment may follow `#define A`
#define A 1
def R;

// -----

// case: syntax/ifdef-without-endif
// error: this conditional has no `#endif`
#ifdef A
def R;

// -----

// case: type/add-string
// error: `!add` expects a bit, bits or an int, not `"s"` of type `string`
def R { int a = !add(1, "s"); }

// -----

// case: type/add-unset
// error: `!add` expects a bit, bits or an int, not the unset value `?`
def R { int a = !add(1, ?); }

// -----

// case: type/strconcat-int
// error: `!strconcat` expects a string, not `1` of type `int`
def R { string s = !strconcat("a", 1); }

// -----

// case: type/eq-int-and-string
// error: `!eq` needs values of one type, but `int` does not go with `"1"` of type `string`
def R { bit b = !eq(1, "1"); }

// -----

// case: type/eq-lists
// error: `!eq` expects an integer, a string or a record, not `[1]` of type `list<int>`
def R { bit b = !eq([1], [1]); }

// -----

// case: type/lt-records
// error: `!lt` expects an integer or a string, not the record `a` of no class
def a;
def R { bit b = !lt(a, a); }

// -----

// case: type/if-branches-differ
// error: `!if` needs values of one type, but `int` does not go with `"s"` of type `string`
def R { int a = !if(1, 2, "s"); }

// -----

// case: type/size-of-int
// error: `!size` expects a string, a list or a dag, not `1` of type `int`
def R { int a = !size(1); }

// -----

// case: type/head-of-string
// error: `!head` expects a list, not `"ab"` of type `string`
def R { string s = !head("ab"); }

// -----

// case: type/listconcat-element-types-differ
// error: expected a list element of type `int`, not `"s"` of type `string`
def R { list<int> l = !listconcat([1], ["s"]); }

// -----

// case: type/foreach-over-int
// error: `!foreach` expects a list or a dag, not `3` of type `int`
def R { list<int> l = !foreach(x, 3, x); }

// -----

// case: type/foldl-body-differs-from-start
// error: `!foldl` starts with type `int`, but its body is `"s"` of type `string`
def R { int a = !foldl(0, [1], acc, x, "s"); }

// -----

// case: type/substr-string-index
// error: `!substr` expects an int, not `"1"` of type `string`
def R { string s = !substr("abc", "1"); }

// -----

// case: type/con-of-list
// error: `!con` expects a dag, not `[1]` of type `list<int>`
def op;
def R { dag d = !con((op), [1]); }

// -----

// case: type/cast-string-to-int
// error: cannot resolve the field `a` of `R`: `"3"` of type `string` does not convert to `int`
def R { int a = !cast<int>("3"); }

// -----

// case: type/binary-literal-width
// error: the field `b` of type `bits<4>` cannot hold `{ 1, 1, 0 }` of type `bits<3>`
def R { bits<4> b = 0b110; }

// -----

// case: type/dag-first-argument-list-is-a-slice
// error: only a list can be indexed with `[…]`, not the record `op` of no class
def op;
def R { dag d = (op [1]); }

// -----

// case: meaning/missing-argument
// error: missing argument for `A:x`
class A<int x = ?>;
def R : A;

// -----

// case: meaning/too-many-arguments
// error: too many arguments: `A` takes 1
class A<int x>;
def R : A<1, 2>;

// -----

// case: meaning/argument-twice
// error: `A:x` is given twice
class A<int x, int y = 0>;
def R : A<1, x = 2>;

// -----

// case: meaning/unknown-parameter
// error: unknown parameter `A:y`
class A<int x = 0>;
def R : A<y = 2>;

// -----

// case: meaning/argument-type
// error: the parameter `A:x` of type `int` cannot take `"s"` of type `string`
class A<int x>;
def R : A<"s">;

// -----

// case: meaning/parameter-twice
// error: `x` is already defined
class A<int x, int x>;

// -----

// case: meaning/unknown-name
// error: unknown name `b`
def R { int a = b; }

// -----

// case: meaning/unknown-class
// error: unknown class `Nope`
def R : Nope;

// -----

// case: meaning/unknown-class-in-branch-not-taken
// error: unknown class `Nope`
if 0 then def X : Nope;

// -----

// case: meaning/unknown-multiclass
// error: unknown multiclass `Nope`
defm X : Nope;

// -----

// case: meaning/unknown-field
// error: the record `a` of no class has no field `y`
def a;
def R { int x = a.y; }

// -----

// case: meaning/unknown-record
// error: unknown record `zz`
class A;
def R { A a = !cast<A>("zz"); }

// -----

// case: meaning/class-as-value
// error: `A` is a class, not a value: `A<>` makes a record of it
class A;
def R { A a = A; }

// -----

// case: meaning/global-after-paste
// error: `"D"` of type `string` has no field `n`
def D { string n = "q"; }
def R { string s = "a" # D.n; }

// -----

// case: meaning/let-unknown-field
// error: there is no field `x` to set
let x = 1 in def R;

// -----

// case: meaning/let-leaves-scope
// error: unknown name `v`
let x = 1 in { defvar v = 1; }
def R { int a = v; }

// -----

// case: meaning/record-twice
// error: `R` is already defined
def R;
def R;

// -----

// case: meaning/class-twice
// error: the type `A` is already defined
class A { int x; }
class A;

// -----

// case: meaning/variable-twice
// error: `a` is already a variable
def R { defvar a = 1; int a = 2; }

// -----

// case: meaning/parent-twice
// error: `A` is inherited twice
class A;
class B : A;
def R : B, A;

// -----

// case: meaning/parents-disagree
// error: the field `x` of type `int` cannot hold `"s"` of type `string`
class A { int x = 1; }
class B { string x = "s"; }
def R : A, B;

// -----

// case: meaning/class-in-loop
// error: a class cannot be defined in a multiclass, a `foreach` or an `if`
foreach i = [1] in class X;

// -----

// case: meaning/deftype-of-class
// error: `deftype` cannot rename a class
class A;
deftype T = A;

// -----

// case: meaning/defset-member
// error: a defset of `A` cannot hold the record `x` of no class
class A;
defset list<A> S = { def x; }

// -----

// case: meaning/name-not-a-string
// error: a record's name must be a string, not `1` of type `int`
def 1;

// -----

// case: meaning/number-too-large
// error: this number does not fit in 64 bits
def R { int a = 99999999999999999999; }

// -----

// case: meaning/number-does-not-fit
// error: cannot resolve the field `a` of `R`: `4` of type `int` does not convert to `bits<2>`
def R { bits<2> a = 4; }

// -----

// case: meaning/self-assignment
// error: `x` cannot be set to itself
def R { int x = x; }

// -----

// case: meaning/fields-in-a-circle
// error: cannot resolve the field `x` of `R`: `x` depends on itself or has no value
def R { int x; int y = x; let x = y; }

// -----

// case: meaning/unset-field
// error: cannot resolve the field `y` of `R`: `x` is unset
def R { int x; int y = !add(x, 1); }

// -----

// case: meaning/own-field
// error: `R` cannot read its own field as `R.v`: write `v`
class A { int v = 1; }
def R : A { int w = R.v; }

// -----

// case: meaning/list-without-type
// error: this list needs a type, as in `[]<int>`
defvar x = [];

// -----

// case: meaning/index-out-of-range
// error: cannot resolve the field `a` of `R`: `[1, 2][2]` is out of range
defvar l = [1, 2];
def R { int a = l[2]; }

// -----

// case: meaning/bit-out-of-range
// error: there is no bit 2 among 2 bits
def R { bit a = 0b11{2}; }

// -----

// case: meaning/bit-set-twice
// error: bit 0 is set twice
class A { bits<2> x; }
def R : A { let x{0, 0} = 1; }

// -----

// case: meaning/negative-range
// error: a range cannot hold the negative number -1
foreach i = -1...1 in def X # i;

// -----

// case: meaning/head-of-empty
// error: `!head` needs a list that is not empty
def R { int x = !head([]<int>); }

// -----

// case: meaning/division-by-zero
// error: `!div` divides by zero
def R { int a = !div(1, 0); }

// -----

// case: meaning/shift-too-far
// error: `!shl` shifts by 64, outside 0...63
def R { int a = !shl(1, 64); }

// -----

// case: meaning/log-of-zero
// error: `!logtwo` needs a positive number, not 0
def R { int a = !logtwo(0); }

// -----

// case: meaning/substr-past-the-end
// error: `!substr` starts at 4, outside 0...3
def R { string a = !substr("abc", 4); }

// -----

// case: meaning/range-step-zero
// error: the step of `!range` is 0
def R { list<int> s = !range(1, 2, 0); }

// -----

// case: meaning/cond-all-false
// error: no condition of `!cond` is true
def R { int x = !cond(0 : 1); }

// -----

// case: meaning/con-operators-differ
// error: `!con` needs dags with one operator, not `a` and `b`
def a;
def b;
def R { dag l = !con((a 1), (b 2)); }

// -----

// case: meaning/dag-key-missing
// error: `!getdagarg` finds no argument named `z`
def op;
def R { int l = !getdagarg<int>((op 1), "z"); }

// -----

// case: meaning/regex
// error: invalid regular expression `(`: found open group without closing ')'
def R { bit s = !match("a", "("); }

// -----

// case: meaning/operand-count
// error: `!add` takes at least 2 operands, not 1
def R { int a = !add(1); }

// -----

// case: meaning/cast-without-type
// error: `!cast` needs a type: `!cast<type>(…)`
def R { int a = !cast(1); }

// -----

// case: meaning/assertion
// error: assertion failed: n is 0
class A<int n> { assert !gt(n, 0), "n is " # n; }
def R : A<0>;

// -----

// case: meaning/dump-of-int
// error: `dump` expects a string or a record, not `1` of type `int`
dump 1;

// -----

// case: meaning/missing-include
// error: cannot find `nowhere.td` in the working directory or an include folder
include "nowhere.td"

// -----

// case: meaning/directive-within-line
// error: a preprocessor directive must start its line
def R; #define A

// -----

// case: meaning/else-without-ifdef
// error: `#else` has no `#ifdef`
#else
