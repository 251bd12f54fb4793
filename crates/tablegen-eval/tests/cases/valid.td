// case: integer-literals
def R { int plus = +5; int neg = -7; int notOctal = 010; int hex = 0xfF; int bin = 0b101;
        int allOnes = 0xFFFFFFFFFFFFFFFF; int wraps = 9223372036854775808; int yes = true; bit no = false; }

// -----

// case: identifiers-starting-with-digits
def 1a; def 2_; def 0x; def 0xg; def 0b2; def 3b;
def R { int 4th = 4; int copy = 4th; dag d = (1a 0x, 0b2); }

// -----

// case: strings
def R { string joined = "a" "b" /* gap */ "c"; string esc = "\\ \' \" \t \n"; string url = "x://y /* z */"; int bytes = !size("é"); }

// -----

// case: code-blocks
def R {
  code multi = [{ if (a) { b["\n"]; } // kept
#ifdef KEPT_TOO
  }];
  string braces = [{{} }];
  string empty = [{}];
  code plain = "s";
  string mixed = [{a}] # "b";
}

// -----

// case: code-block-end-after-paired-braces
// The character after a closing brace is consumed with it, so an even run of braces does not end the block.
def R { string even = [{a}}] still inside }]; string odd = [{a}}}]; }

// -----

// case: code-block-versus-list-of-bits
def R { string text = [{1,0}]; list<bits<2>> items = [ {1,0} ]; }

// -----

// case: nested-comments
/* outer /* inner */ def Hidden; // still outer */
def /**/ R /***/ { int a = /* /* */ */ 1; } // /* opens nothing
def S;

// -----

// case: preprocessor-branches
#define ON
#ifdef ON // comment
def A;
  #ifndef ON
def B;
  #else
def C;
  #endif
/* comment first */ #else
this " is [{ never lexed
#endif

// -----

// case: preprocessor-inside-a-statement
def R {
  int a =
#ifdef OFF
  1
#else
  2
#endif
  ;
  string s = "x"
#definex;
}

// -----

// case: unset-and-field
def R { int a; string s = ?; bits<2> b; list<int> l = [?, 1]; field int open = !add(a, 1); field bit f = 1; }

// -----

// case: redeclared-field
class A { int x = 1; }
def R : A { int x = 2; int y = 3; int y = 4; }

// -----

// case: implicit-conversions
def R { bits<4> neg = -8; bits<4> max = 15; int fromBits = 0b110; bit fromOne = 0b1; bits<1> fromBit = true; list<int> l = [true, 0b11, 4]; }

// -----

// case: bits-literals
def R { bits<2> p = 0b10; bits<6> joined = { p, 1, ?, 0b01 }; bits<0> none = {}; bits<0x2> hexWidth = 1; }

// -----

// case: bit-slices
def R { bits<8> v = 0b11001010; bits<4> hi = v{7...4}; bits<4> flipped = v{4...7}; bits<3> dash = v{3-1};
        bits<3> spaced = v{3 - 1}; bits<4> mix = v{0, 7, 2...1}; bit one = v{1}; bits<2> ofInt = 6{2...1}; }

// -----

// case: let-on-bit-ranges
class I { bits<8> enc = 0; }
def A : I { let enc{7...6} = 0b10; let enc{0, 2} = 3; let enc{4-3} = 1; }
let enc<3...0> = 9 in def B : I;

// -----

// case: bits-that-refer-to-unset-fields
class I { bits<2> reg; bits<4> enc = { 1, 0, reg }; }
def Open : I;
def Shut : I { let reg = 1; }

// -----

// case: list-literals
def R { list<int> comma = [1, 2,]; list<int> typed = []<int>; list<int> both = [1]<int>; list<list<int>> deep = [[], [1]]; }

// -----

// case: list-slices
defvar l = [10, 11, 12, 13, 14];
defvar grid = [[1, 2], [3]];
def R { int elem = l[1]; list<int> single = l[1,]; list<int> up = l[1...3]; list<int> down = l[3...1];
        list<int> dash = l[1-2]; list<int> gap = l[1 -2]; list<int> mix = l[4, 0...1, 0]; int chain = grid[0][1]; }

// -----

// case: list-slices-by-expression
class P<list<int> l, int i> { int at = l[i]; list<int> tail = l[!add(i, 1)...!sub(!size(l), 1)]; list<int> pick = l[[2, 0]]; list<int> gen = l[!range(2)]; }
def R : P<[5, 6, 7, 8], 1>;

// -----

// case: dags
def op;
def R { dag bare = (op); dag named = (op:$top 1:$a, $b, ?:$c, "s", [1, 2], (op op:$class)); dag noOp = (? 1); dag bitsArg = (op 0, {1, 0}); }

// -----

// case: dag-operator-forms
class Op<int n> { int v = n; }
def named : Op<0>;
def R { dag a = (Op<1> 2); dag b = (!cast<Op>("named") 3); dag c = (!getdagop(b) 4); }

// -----

// case: paste-values
def other;
def R { string s = "a" # 1 # "b"; string nums = 1 # 2; string word = "x" # undefined; string rec = other # "!"; string trailing = "t" #;
        list<int> l = [1] # [2, 3]; }

// -----

// case: paste-takes-globals-literally
defvar g = "v";
def g # g;
def R { defvar local = "w"; string right = g # g; string viaLocal = g # local; string viaCall = g # !cast<string>(g); }

// -----

// case: record-names-are-values
def "with space";
def !strconcat("ab", "cd");
def [{code}];
def X # 1 # _ # 2y;

// -----

// case: anonymous-defs
class A<int n> { int v = n; }
def : A<1>;
def ? : A<2>;
def { int w = 3; }

// -----

// case: anonymous-instances-are-shared
class A<int n> { int v = n; }
class E { int v = 9; }
def R { A x = A<1>; A same = A<1>; A other = A<2>; int direct = A<3>.v; E e = E<>; bit eq = !eq(x, same); }

// -----

// case: template-defaults
class A<int a, int b = !mul(a, 2), string s = "n" # b> { int sum = !add(a, b); string t = s; }
def One : A<1>;
def Two : A<1, 5>;

// -----

// case: named-template-arguments
class A<int a = 1, int b, int c = 3> { list<int> v = [a, b, c]; }
multiclass M<int p, int q = 0> { def _m : A<b = p, c = q>; }
def X : A<c = 9, b = 8>;
def Y : A<4, b = 5>;
def Z : A<"b" = 6>;
defm W : M<q = 2, p = 7>;

// -----

// case: inheritance-order
class A { int x = 1; int a = x; }
class B { int x = 2; }
class C : A;
class D : A;
def LastWins : A, B<>;
def Diamond : C, D;

// -----

// case: forward-declared-class
class Node;
class Edge { Node to = ?; }
class Node { list<Edge> out = []; }
def n : Node;
def e : Edge { let to = n; }

// -----

// case: late-resolution
class A<int p> { int base = p; int viaField = !add(base, 1); int viaArg = !add(p, 1); }
def R : A<1> { int early = base; let base = 10; }

// -----

// case: self-reference
class A { A me; string n = NAME; }
def R : A { let me = R; }
def S : A { let me = !cast<A>("S"); }

// -----

// case: field-access
class L<int n> { int v = n; list<int> l = [n, 7]; bits<2> b = n; }
class H<L x> { L inner = x; }
def leaf : L<2>;
def holder : H<leaf>;
defvar leaves = [leaf];
def R { int v = holder.inner.v; int e = holder.inner.l[1]; bit b = leaf.b{1}; int viaList = leaves[0].v; }

// -----

// case: recursive-class
class Fact<int n> { int v = !if(!le(n, 1), 1, !mul(n, Fact<!sub(n, 1)>.v)); }
def R { int v = Fact<4>.v; }

// -----

// case: let-scopes
class A { int x = 0; int y = 0; }
let x = 1, y = 2 in {
  def Outer : A;
  let x = 3 in def Inner : A;
  def Body : A { let y = 4; }
  class B : A;
}
def Inherited : B;
let x = 5 in {}

// -----

// case: defvar-scopes
defvar v = 1;
class A<int p> { defvar twice = !mul(p, 2); int x = twice; }
foreach i = [5] in { defvar v = !add(i, 1); def Shadowed { int x = v; } }
def R : A<4> { int before = v; defvar v = 3; int after = v; }

// -----

// case: deftype
deftype Byte = bits<8>;
deftype Bytes = list<Byte>;
class A<Byte b> { Bytes v = [b, 1]; }
def R : A<130>;

// -----

// case: defset
class A;
defset list<A> All = {
  def z : A;
  defset list<A> Some = { foreach i = [1, 2] in def n # i : A; }
  def : A;
}
defset list<A> Nothing = {}
def R { list<A> all = All; list<A> some = Some; list<A> none = Nothing; }

// -----

// case: foreach-ranges
foreach i = 1...2 in def A # i;
foreach i = 4-3 in def B # i;
foreach i = {0, 2-3, 6...5} in def C # i;
foreach i = 7 in def D # i;
foreach i = []<int> in def E # i;

// -----

// case: foreach-nested-over-values
class K<int n> { int v = n; }
foreach k = [K<1>, K<2>] in
  foreach s = ["a", "b"] in { def s # k.v { int sq = !mul(k.v, k.v); } }

// -----

// case: if-statements
foreach i = 0...2 in
  if !eq(i, 0) then def Zero; else if !eq(i, 1) then { defvar n = 5; def One { int v = n; } } else { def Many; }
if 1 then if 0 then def NotThis; else def NearestIf;
if 0 then {}

// -----

// case: assert
assert !lt(1, 2), "top";
class A<int n> { int v = n; assert !gt(v, 0), "checked after let: " # v; }
multiclass M<int n> { assert n, "zero"; def _m : A<n>; }
def R : A<0> { let v = 1; assert true, [{body}]; }
defm S : M<2>;

// -----

// case: dump
dump "top";
class A<int n> { int v = n; dump "v is " # v; }
multiclass M { dump "in " # NAME; def _m : A<2>; }
def R : A<1>;
defm S : M;
dump R;

// -----

// case: multiclass-name-prefix
class N { string n = NAME; }
multiclass M { def _a : N; def pre_ # NAME : N { string outer = NAME; } def NAME : N; def NAME # _b # NAME : N; }
multiclass Blank { def "" : N; }
defm X : M;
defm Y : Blank;

// -----

// case: multiclass-nesting-and-inheritance
multiclass Leaf<int n> { def _l { int v = n; } }
multiclass Mid<int n> : Leaf<n> { defm _m : Leaf<!add(n, 1)>; }
multiclass Alias : Mid<10>;
defm X : Alias;

// -----

// case: defm-parents
class Tag<int n> { int tag = n; }
multiclass A { def _a { int v = 1; } }
multiclass B { def _b { int v = 2; } }
defm X : A, B, Tag<7>;
let v = 9 in defm Y : A;

// -----

// case: defm-anonymous-and-empty-name
multiclass M { def _a { string n = NAME; } }
defm : M;
defm "" : M;

// -----

// case: multiclass-with-control-flow
class A { int v = 0; }
multiclass M<list<int> l, bit extra> {
  defvar n = !size(l);
  foreach i = l in let v = !mul(i, n) in def _ # i : A;
  if extra then def _extra : A;
}
defm X : M<[1, 2], 1>;
defm Y : M<[3], 0>;

// -----

// case: multiclass-sibling-reference
class A { int v = 4; }
multiclass M { def _a : A; def _b { A peer = !cast<A>(NAME # "_a"); int v = peer.v; } }
defm X : M;

// -----

// case: op-arithmetic
def R { int add = !add(1, 2, 3); int sub = !sub(1, 5); int mul = !mul(2, 3, -1); int div = !div(-7, 2);
        int log = !logtwo(9); int wraps = !mul(0x7fffffffffffffff, 2); int spaced = !add (true, 0b11); }

// -----

// case: op-bitwise
def R { int and = !and(14, 7, 12); int or = !or(1, 2, 8); int xor = !xor(1, 3, 7); int not = !not(5); bit notZero = !not(0);
        int shl = !shl(1, 63); int sra = !sra(-8, 1); int srl = !srl(-1, 60); bits<4> b = !and(0b1100, 0b1010); }

// -----

// case: op-comparisons
def a; def b;
def R { list<bit> ints = [!eq(1, 1), !ne(1, 1), !lt(-1, 0), !le(2, 2), !gt(1, 2), !ge(0b11, 3)];
        list<bit> strs = [!eq("a", [{a}]), !lt("B", "a"), !gt("10", "9")]; list<bit> recs = [!eq(a, a), !ne(a, b)]; }

// -----

// case: op-if-cond
class S<int n> { string sign = !cond(!lt(n, 0) : "neg", !eq(n, 0) : "zero", true : "pos",); int safe = !if(n, !div(6, n), -1); int maybe = !if(n, n, ?); }
def Zero : S<0>;
def Two : S<2>;

// -----

// case: op-and-or-short-circuit
class S<int n> { int and = !and(n, !div(1, n)); int or = !or(!sub(n, 1), !div(1, n)); }
def R : S<0>;

// -----

// case: op-strings
def R { string cat = !strconcat("a", "b", "c"); string up = !toupper("aB1"); string low = !tolower("aB1");
        string from = !substr("hello", 3); string part = !substr("hello", 1, 99); string atEnd = !substr("hello", 5);
        int hit = !find("banana", "an"); int later = !find("banana", "an", 2); int miss = !find("banana", "x"); }

// -----

// case: op-match
def R { bit inside = !match("abc", "b"); bit anchored = !match("abc", "^b"); bit group = !match("abab", "^(ab|c){2}$");
        bit posixClass = !match("a1", "[[:digit:]]"); bit noPerlClass = !match("a1", "\\d"); }

// -----

// case: op-subst
class A; def a : A; def b : A; def c : A;
def R { string s = !subst("an", "-", "banana"); A hit = !subst(a, b, a); A miss = !subst(a, b, c); }

// -----

// case: op-interleave
def R { string s = !interleave(["a", "b"], ", "); string n = !interleave([1, -2], ""); string b = !interleave([0b11, 0b01], "|"); string none = !interleave([]<string>, "x"); }

// -----

// case: op-size-empty-head-tail
def op;
def R { list<int> sizes = [!size("abc"), !size([1, 2]), !size((op 1))]; list<int> empties = [!empty(""), !empty([0]), !empty((op))];
        int head = !head([4, 5]); list<int> tail = !tail([4, 5]); list<int> rest = !tail([4]); }

// -----

// case: op-list-building
def R { list<int> cat = !listconcat([1], [], [2, 3]); list<string> splat = !listsplat("x", 2); list<int> zero = !listsplat(1, 0);
        list<int> removed = !listremove([1, 2, 1, 3], [1, 9]); list<list<int>> oneLevel = !listflatten([[[1], [2]], [[3]]]); list<int> flat = !listflatten([1, 2]); }

// -----

// case: op-range
def R { list<int> count = !range(3); list<int> span = !range(2, 4); list<int> down = !range(5, 0, -2); list<int> none = !range(3, 1); list<int> indices = !range(["a", "b"]); }

// -----

// case: op-foreach-filter-foldl
def op; def alt;
def R { list<string> map = !foreach(x, [1, 2], "n" # x); list<int> odd = !filter(x, [1, 2, 3], !and(x, 1));
        string fold = !foldl("", ["a", "b"], acc, x, x # acc); list<list<int>> nest = !foreach(x, [1, 2], !foreach(y, [10], !add(x, y)));
        dag overDag = !foreach(x, (op op:$a, (op op)), !subst(op, alt, x)); }

// -----

// case: op-cast
class A; def a : A;
def R { string ofInt = !cast<string>(-3); string ofBits = !cast<string>(0b11); string ofRec = !cast<string>(a);
        A byName = !cast<A>("a"); bits<3> toBits = !cast<bits<3>>(5); int toInt = !cast<int>(0b11); }

// -----

// case: op-isa-exists-initialized
class A; class B : A; def a : A; def b : B;
class T<A x> { bit isB = !isa<B>(x); }
def R : T<b> { int unset; list<bit> isa = [!isa<B>(a), !isa<int>(1), !isa<string>(1)];
        list<bit> exists = [!exists<A>("b"), !exists<B>("a"), !exists<A>("nobody")]; list<bit> init = [!initialized(?), !initialized(0), !initialized([?]<int>)]; }

// -----

// case: op-instances
class A; def z1 : A; def a2 : A; def a1 : A;
def R { list<A> all = !instances<A>(); list<A> some = !instances<A>("1$"); }
def tooLate : A;

// -----

// case: op-repr
class A { int v = 1; } def a : A;
def R { string i = !repr(1); string s = !repr("q"); string b = !repr(0b10); string l = !repr([1, 2]); string d = !repr((a 1:$x)); string u = !repr(?); string rec = !repr(a); }

// -----

// case: op-dag-building
def op;
def R { dag con = !con((op 1:$a), (op), (op 2)); dag made = !dag(op, [1, 2], ["a", ?]); dag namesOnly = !dag(op, ?, ["n"]); dag unsetOp = !con((? 1), (op 2)); }

// -----

// case: op-dag-getters
class O; def op : O;
defvar d = (op:$top 7:$a, "s");
def R { O typed = !getdagop<O>(d); string opName = !getdagopname(d); int byIndex = !getdagarg<int>(d, 0); int byName = !getdagarg<int>(d, "a");
        int wrongType = !getdagarg<int>(d, 1); string name = !getdagname(d, 0); string noName = !getdagname(d, 1); }

// -----

// case: op-dag-setters
def op; def alt;
defvar d = (op 1:$a, 2);
def R { dag o = !setdagop(d, alt); dag on = !setdagopname(d, "top"); dag byName = !setdagarg(d, "a", "s"); dag byIndex = !setdagarg(d, 1, ?); dag n = !setdagname(d, 1, "b"); }

// -----

// case: paste-list-trailing
def R { list<int> l = [1] #; }

// -----

// case: paste-lists-take-globals
defvar l = [1];
def R { list<int> s = [2] # l # l; }

// -----

// case: subst-on-three-variables
class C<string a, string b, string c> { string other = !subst(a, b, c); string same = !subst(a, b, a); }
def R : C<"a", "b", "aa">;

// -----

// case: list-elements-keep-their-types
def R { list<int> l = !listconcat([1], [0b11]); list<int> m = [true, 0b11, 4]; list<int> n = [0b11];
        list<bits<2>> p = [1, 0b11]; }

// -----

// case: record-hides-global
defvar a = 1;
def a;
def R { string s = !repr(a); }

// -----

// case: let-without-braces-is-no-scope
let x = 1 in defvar v = 1;
def R { int a = v; }

// -----

// case: defset-is-no-scope
class A;
defset list<A> S = { defvar v = 1; multiclass M { def a : A; } defm X : M; }
def R { int a = v; list<A> l = S; }

// -----

// case: instances-wait-for-the-record
class A;
def a10 : A;
class C { list<A> l = !instances<A>(); }
defvar v = !instances<A>();
def a2 : A;
def R : C { list<A> m = v; }
foreach x = v in def y # x;

// -----

// case: exists-sees-itself-and-the-past
class A;
def R : A { bit e = !exists<A>("R"); bit f = !exists<A>("S"); }
def S : A;
if !exists<A>("q") then def Y; else def N;

// -----

// case: cond-converts
def R { string s = !repr(!cond(1 : 0b11, 0 : 1)); string t = !repr(!cond(1 : ?, 0 : 1));
        string u = !repr(!if(1, 0b11, 1)); }

// -----

// case: parents-share-a-field
class A { int x = 1; }
class B { bit x = 0; }
class C { int x; }
def R : A, B;
def S : A, C;

// -----

// case: field-hides-parameter
class A<int x> { int x = 3; int y = x; }
def R : A<1>;

// -----

// case: parent-then-its-child
class A;
class B : A;
def R : A, B;

// -----

// case: dag-names-survive
def op;
def R { dag l = !con((op:$a 1), (op:$b 2)); dag m = !con((op 1), (op:$b 2)); dag n = !setdagop((op:$a 1), op);
        dag o = !foreach(x, (op:$n 1:$a), x); dag r = !setdagname((op 1:$a), 0, ?); }

// -----

// case: getdagarg-does-not-convert
def op;
def R { string l = !repr(!getdagarg<int>((op 0b11), 0)); }

// -----

// case: dag-operator-with-suffix
class O;
def op : O;
def H { O o = op; list<O> l = [op]; }
def R { dag a = (H.o 1); dag b = (H.l[0] 2); dag c = (op:$n [1]); dag d = (op -1); }

// -----

// case: code-stays-code
def R { list<string> l = [!strconcat([{a}], "b"), !substr([{abc}], 1), !subst("a", "b", [{aa}]), !interleave(["a", [{b}]], ","), !interleave([ [{a}], "b"], ",")]; string r = !repr(l); }

// -----

// case: wide-bits
def R { bits<70> x = -1; int low = x{3...0}; int all = x; }

// -----

// case: unset-bits
def R { bit i; bits<2> y = {i, 1}; bits<2> x; bit z = x{0}; }

// -----

// case: unset-casts
def a { int x; }
def R { int i = !cast<int>(?); string s = !cast<string>(?); int y = a.x; }

// -----

// case: range-bounds-from-variables
defvar a = 1;
foreach i = a...!add(a, 1) in def X # i { bits<2> b = 6{a...0}; }

// -----

// case: anonymous-name-taken
class C { string n = NAME; }
def : C;
def anonymous_1;
def : C;
foreach i = [1, 2] in def : C;

// -----

// case: instance-keeps-name-open
class A<int x> { string n = NAME; int y = x; }
def R { A a = A<1>; A named = A<x = 1>; A same = A<0b1>; }

// -----

// case: instance-in-branch-not-taken
class C<int s> { int d = s; }
def R { int e = !if(1, 1, C<2>.d); }
if 0 then def X { C c = C<3>; }

// -----

// case: isa-waits-for-the-record
class A;
class B;
def ab : A, B;
class C<A a> { int v = !isa<B>(a); }
def R : C<ab>;

// -----

// case: index-out-of-range-in-branch-not-taken
class C<list<int> l> { bit far = 0; int v = !if(far, l[5], l[0]); }
def R : C<[7]>;

// -----

// case: multiclass-uses-itself
multiclass M { def a; defm b : M; }
defm X : M;

// -----

// case: anonymous-defm-in-multiclass
multiclass M<int i> { def a { int x = i; } }
multiclass N<int i> { defm : M<i>; }
defm A : N<1>;
defm B : N<2>;

// -----

// case: defm-class-reaches-loops
class T { string n = NAME; }
multiclass M<int k> { foreach j = !range(k) in def _ # j; }
foreach i = [1, 2] in defm X # i : M<i>, T;

// -----

// case: open-fields-print
defvar l = [1, 2];
class K<int x, int y>;
def R { int a; string s; dag d; field list<int> sl = l[a...1, 0]; field int t = l[a]; field list<int> u = !range(a);
        field int v = !foldl(0, u, p, q, !add(p, q, 1)); field list<int> w = !filter(z, u, z);
        field int y = !cond(a : 1, 1 : 2); field K k = K<a, y = 2>; field int e = !isa<K>(!getdagop(d));
        field int g = !getdagarg<int>(d, 0); field list<K> i = !instances<K>(s); field bits<2> b = a;
        field int copy = a; }

// -----

// case: self-reference-in-argument
def op;
class A<dag d> { dag e = d; }
def R : A<(op R)>;

// -----

// case: cut-character-mends
defvar s = "é";
def R { string whole = !substr(s, 0, 1) # !substr(s, 1); }

// -----

// case: paste-with-directive-word
def A#define;
def R { string s = "a" #endif; }

// -----

// case: repr-of-record
class A { field int f = 1; code c = [{x}]; }
class B : A;
def b : B { bits<2> v; }
def R { string s = !repr(b); }

// -----

// case: bound-variable-hides-parameter
class C<int x> { list<int> s = !foreach(x, [1], x); }
def R : C<2>;

// -----

// case: bound-variable-hides-later-field
class C { list<int> l; list<int> s = !foreach(x, l, !add(x, 1)); }
def R : C { int x = 10; let l = [1, x]; }

// -----

// case: defm-in-loop-with-let
class T { string n = NAME; int v = 0; }
multiclass M<int k> { foreach j = !range(k) in def _ # j : T; def : T; }
foreach i = [1, 2] in let v = i in defm X # i : M<i>;

// -----

// case: dag-name-from-parameter
def op;
class C<string s> { dag d = !setdagopname((op:$x 1), s); dag e = !setdagname((op 1:$y), 0, s); dag f = !dag(op, [1], [s]); }
def R : C<"n">;

// -----

// case: list-as-dag-operator
def a; def b;
def R { dag d = ([a, b] 1); }

// -----

// case: field-before-parameter
class A<field int a> { int b = a; }
def R : A<1>;
