//! Random programs of valid syntax, in which the extent of every operation is known.

use std::ops::Range;

use fastrand::Rng;

/// Blanks part the tokens. `R` is a region, `T` a type and `A` an attribute.
const OPERATIONS: &[&str] = &[
    "%0 = arith.addi %a , %b overflow < nsw > : T",
    "%0 = arith.cmpf olt , %a , %r #1 { k = A } : T",
    "%lo , %hi = arith.mului_extended %a , %b : T",
    "%0 = arith.extsi %a : T to T loc ( \"f\" : 1 : 2 )",
    "%0 = arith.constant dense < [ 1 , -2 ] > : tensor < 2 x i8 >",
    "%r : 2 = \"t.op\" ( %a ) < { k = A } > : ( T ) -> ( T , T )",
    "\"t.op\" ( ) ( R , R ) { k = A } : ( ) -> ( )",
    "module @m attributes { t.k = A } R",
    "func.func private @f ( %a : T { t.k } ) -> T R",
    "%0 = memref.load %m [ %i , %j ] : T",
    "memref.store %a , %m [ ] { k = A } : T",
    "%0 = func.call @f ( %a ) : ( T ) -> T",
    "%0 = scf.for %i = %a to %b step %c iter_args ( %x = %y ) -> ( T ) R",
    "scf.if %c R else R",
    "%0 = linalg.fill ins ( %a : T ) outs ( %b : T ) -> T",
    "%0 = affine.apply affine_map < ( i ) -> ( i * 2 ) > ( %a )",
    "scf.yield %a : T",
];

const TYPES: &[&str] = &[
    "i32",
    "index",
    "!t.box<a,[1]>",
    "tensor < ? x 4 x f32 >",
    "memref < 4 x i8 , strided < [ 1 ] > >",
    "tuple < T , T >",
];

const ATTRIBUTES: &[&str] = &[
    "1 : i8",
    "\"a//}\\22\"",
    "#t.mode<fast>",
    "@f",
    "T",
    "[ A , A ]",
    "{ t.flag , k = A }",
];

/// Gaps that MLIR treats alike.
pub const GAPS: &[&str] = &[
    " ",
    "\t",
    "\n",
    "\n\n  ",
    "\r\n    ",
    " // %0 = t.op {\n",
    "// é\"\r\n  ",
];

const MAX_DEPTH: usize = 3;

/// A program's text, and the bytes of its operations, parents first.
#[derive(Default)]
pub struct Program {
    /// The text.
    pub text: String,
    /// The operations.
    pub operations: Vec<Range<usize>>,
}

impl Program {
    /// One operation on each line, indented as MLIR prints them.
    pub fn tidy(seed: u64) -> Self {
        Self::respaced(seed, &[])
    }

    /// Each token is preceded by one of `gaps`. With none, the program is tidy.
    pub fn respaced(seed: u64, gaps: &[&str]) -> Self {
        let mut writer = Writer {
            dice: Rng::with_seed(seed),
            gaps,
            program: Self::default(),
            depth: 0,
        };
        writer.operation("func.func @main ( ) R");
        writer.operation("module R");
        writer.program
    }
}

struct Writer<'a> {
    dice: Rng,
    gaps: &'a [&'a str],
    program: Program,
    depth: usize,
}

impl Writer<'_> {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.dice.usize(..choices.len())]
    }

    fn gap(&mut self, starts_line: bool) {
        let gap = match self.gaps {
            [] if starts_line => &format!("\n{}", "  ".repeat(self.depth)),
            [] => " ",
            gaps => self.pick(gaps),
        };
        self.program.text += gap;
    }

    fn operation(&mut self, template: &str) {
        self.gap(true);
        let (index, start) = (self.program.operations.len(), self.program.text.len());
        self.program.operations.push(start..start);
        self.expand(template);
        self.program.operations[index].end = self.program.text.len();
    }

    fn expand(&mut self, template: &str) {
        for (index, token) in template.split(' ').enumerate() {
            if index > 0 {
                self.gap(false);
            }
            match token {
                "R" => self.region(),
                "T" | "A" => {
                    let template = self.pick(if token == "T" { TYPES } else { ATTRIBUTES });
                    self.expand(template);
                }
                _ => self.program.text += token,
            }
        }
    }

    fn region(&mut self) {
        self.program.text += "{";
        self.depth += 1;
        let count = if self.depth < MAX_DEPTH { 4 } else { 0 };
        for index in 0..count {
            if index > 0 && self.dice.u8(..6) == 0 {
                self.operation("cf.br ^next ( %a : T )");
                self.depth -= 1;
                self.gap(true);
                self.depth += 1;
                self.expand("^next ( %b : T ) :");
            }
            let template = self.pick(OPERATIONS);
            self.operation(template);
        }
        self.depth -= 1;
        self.gap(true);
        self.program.text += "}";
    }
}
