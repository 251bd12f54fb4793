//! Small random changes to a text, of the kinds that people make.

use fastrand::Rng;

/// What may be put between two words.
const INSERTS: &[&str] = &[
    "\n",
    "\n  ",
    "\n      ",
    " ",
    "{",
    "}",
    "{\n",
    "\n}",
    "(",
    ")",
    "<",
    ">",
    "[",
    "]",
    ",",
    ":",
    "=",
    "\"",
    "//",
    " // a = \n",
    " // {\n",
    "%a",
    "%b:2",
    "#1",
    "^bb1",
    "^bb1:",
    "@f",
    "::@g",
    "#a",
    "!t",
    "0x1F",
    "-1",
    "1.5",
    "4x",
    "?",
    "word",
    "t.op",
    "return",
    "module",
    "loc(#l)",
    "\"t.op\"()",
    "attributes",
    "tensor<4xf32>",
    "\r\n",
    "\t",
    "é",
];

/// `text` with one change: to a word, to a line, or to the indentation of a line.
pub fn mutant(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let is_code = |line: &String| !line.trim().is_empty() && !line.trim().starts_with("//");
    let code: Vec<_> = (0..lines.len())
        .filter(|&row| is_code(&lines[row]))
        .collect();
    let (Some(&row), Some(&other)) = (rng.choice(&code), rng.choice(&code)) else {
        return text.to_owned();
    };
    let line = lines[row].clone();
    let [start, end] = random_word(&line, rng);
    let insert = INSERTS[rng.usize(..INSERTS.len())];
    match rng.u8(..10) {
        0 => drop(lines.remove(row)),
        1 => lines.swap(row, other),
        2 => lines[row] = " ".repeat(rng.usize(..8)) + line.trim_start(),
        3 if row + 1 < lines.len() => {
            lines[row] = format!("{line} {}", lines.remove(row + 1).trim())
        }
        4 => lines[row].truncate(end),
        5 => lines[row].replace_range(start..end, ""),
        6 => lines[row].replace_range(start..end, insert),
        7 => {
            let indent = &line[..line.len() - line.trim_start().len()];
            lines[row].insert_str(start, &format!("\n{indent}"));
        }
        _ => lines[row].insert_str(end, insert),
    }
    lines.join("\n")
}

/// The start and the end of a run of letters and digits, or of another character.
fn random_word(line: &str, rng: &mut Rng) -> [usize; 2] {
    let is_inside = |at: usize| {
        line[..at].ends_with(char::is_alphanumeric) && line[at..].starts_with(char::is_alphanumeric)
    };
    let bounds: Vec<_> = (0..=line.len())
        .filter(|&at| line.is_char_boundary(at) && !is_inside(at))
        .collect();
    let first = rng.usize(..bounds.len() - 1);
    [bounds[first], bounds[first + 1]]
}
