//! What holds for any module, on seeded ones with loops, branches and calls.

use fastrand::Rng;
use mlir_reducer::{Choice, Extraction, extract};

use crate::{assert_valid, project, reduce_with};

struct Writer {
    dice: Rng,
    text: String,
    count: usize,
}

impl Writer {
    /// Writes some operations that may use `values`, and gives the last result.
    fn block(&mut self, mut values: Vec<String>, depth: usize, function: usize) -> String {
        for _ in 0..self.dice.usize(1..5) {
            let [a, b] = [(); 2].map(|()| self.dice.choice(&values).unwrap().clone());
            self.count += 1;
            let (name, tag) = (format!("%x{}", self.count), self.count);
            match self.dice.usize(..6) {
                0 if depth < 2 => {
                    self.text += &format!(
                        "{name} = scf.for %i{tag} = {a} to {b} step {b} iter_args(%c{tag} = {a}) -> (index) {{\n"
                    );
                    let inner =
                        [values.clone(), vec![format!("%i{tag}"), format!("%c{tag}")]].concat();
                    let last = self.block(inner, depth + 1, function);
                    self.text += &format!("scf.yield {last} : index\n}}\n");
                }
                1 if depth < 2 => {
                    self.text += &format!("{name} = scf.if %flag -> (index) {{\n");
                    let last = self.block(values.clone(), depth + 1, function);
                    self.text += &format!(
                        "scf.yield {last} : index\n}} else {{\nscf.yield {a} : index\n}}\n"
                    );
                }
                2 if function > 0 => {
                    let callee = self.dice.usize(..function);
                    self.text += &format!(
                        "{name} = func.call @f{callee}({a}, %flag) : (index, i1) -> index\n"
                    );
                }
                _ => self.text += &format!("{name} = arith.addi {a}, {b} {{tag{tag}_}} : index\n"),
            }
            values.push(name);
        }
        values.pop().unwrap()
    }
}

fn module(seed: u64) -> Writer {
    let mut writer = Writer {
        dice: Rng::with_seed(seed),
        text: String::new(),
        count: 0,
    };
    for function in 0..3 {
        writer.text += &format!("func.func @f{function}(%p: index, %flag: i1) -> index {{\n");
        let last = writer.block(vec!["%p".to_owned()], 0, function);
        writer.text += &format!("return {last} : index\n}}\n");
    }
    writer
}

#[test]
fn the_result_is_small_and_valid_and_the_same_for_any_number_of_jobs() {
    let project = project();
    for seed in 0..12 {
        let Writer {
            mut dice,
            text,
            count,
        } = module(seed);
        let mut tags = Vec::from_iter((1..=count).map(|it| format!("tag{it}_")));
        tags.retain(|it| text.contains(it));
        let culprits = dice.choose_multiple(tags, 1 + seed as usize % 2);
        let test = |text: &str| {
            assert_valid(&project, text);
            culprits.iter().all(|it| text.contains(it))
        };
        let [alone, together] = [1, 5].map(|jobs| reduce_with(&text, jobs, test));
        assert_eq!(alone.text, together.text, "seed {seed}");
        let result = String::from_utf8(alone.text).unwrap();
        assert!(
            test(&result) && alone.after.operations <= 3 * culprits.len(),
            "seed {seed}\n{result}"
        );
    }
}

#[test]
fn every_slice_is_valid() {
    let project = project();
    for seed in 0..8 {
        let Writer { text, count, .. } = module(seed);
        for value in 1..=count {
            let extraction = Extraction {
                choice: Choice::Value(format!("%x{value}")),
                ..Extraction::default()
            };
            let slice = extract(text.as_bytes(), &extraction, &project).unwrap();
            assert!(slice.notes.is_empty(), "seed {seed}: {:?}", slice.notes);
            let slice = String::from_utf8(slice.text).unwrap();
            assert_valid(&project, &slice);
            assert!(
                slice.ends_with(&format!("return %x{value} : index\n}}\n")),
                "{slice}"
            );
        }
    }
}
