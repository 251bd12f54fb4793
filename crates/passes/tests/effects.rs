//! What is said of each pass, in logs whose true story is known.

use std::fs;
use std::path::Path;

use mlir_passes::{Effect, Log, Timeline};

fn nest(head: &str, inner: &[&str]) -> String {
    let lines = inner.iter().flat_map(|text| text.lines());
    let indented: String = lines.map(|line| format!("  {line}\n")).collect();
    format!("{head} {{\n{indented}}}")
}

fn kernel(body: &str) -> String {
    nest("t.func @kernel()", &[body])
}

fn dump(pass: &str, text: &str) -> String {
    format!("// -----// IR Dump After {pass} //----- //\n{text}\n\n")
}

/// A mark for each dump: `c` for changed, `=` for the same, `?` for doubtful and `-` for the rest.
fn marks(log: &Log) -> String {
    let rows = Timeline::of(log).unwrap().rows;
    let marks = rows.iter().map(|row| match row.effect {
        Effect::Changed => 'c',
        Effect::Same => '=',
        Effect::Doubtful => '?',
        Effect::Unseen | Effect::Hidden => '-',
    });
    marks.collect()
}

fn effects(dumps: &[(&str, &str)]) -> String {
    let text: String = dumps.iter().map(|(pass, text)| dump(pass, text)).collect();
    marks(&Log::from_reader(Path::new("log"), text.as_bytes()).unwrap())
}

#[test]
fn two_functions_of_one_name_are_not_taken_for_one() {
    let [a, b, c] = &["t.a", "t.b", "t.c"].map(kernel);
    assert_eq!(effects(&[("A", a), ("A", a), ("A", b), ("A", b)]), "-=?=");
    assert_eq!(effects(&[("A", a), ("B", a), ("A", b), ("B", a)]), "-=?c");
    // Threads mix the two runs.
    assert_eq!(effects(&[("A", a), ("A", b), ("B", a), ("B", c)]), "-?=c");
    assert_eq!(effects(&[("A", a), ("B Failed", a), ("A", b)]), "-=?");
    // A pass that merely comes again starts no other run.
    assert_eq!(effects(&[("A", a), ("B", b), ("A", c)]), "-cc");
}

#[test]
fn a_dump_of_the_module_settles_how_many_there_are() {
    let [a, b, c] = &["t.a", "t.b", "t.c"].map(kernel);
    let module = |one: &str, two: &str| {
        let inner = [&nest("module @one", &[one]), &nest("module @two", &[two])];
        nest("module", &inner.map(String::as_str))
    };
    let (before, after) = (&module(a, b), &module(a, c));
    let two = &nest("module @two", &[b]);
    assert_eq!(effects(&[("M", before), ("N", two)]), "-=");
    let (before, a2, after2) = (&module(a, a), c, &module(c, c));
    assert_eq!(
        effects(&[("M", before), ("A", a2), ("A", a2), ("N", after2)]),
        "-cc="
    );
    let before = &module(a, b);
    assert_eq!(effects(&[("M", before), ("N", after)]), "-c");
}

#[test]
fn each_input_of_a_split_file_starts_anew() {
    let [a, b, c] = &["t.a", "t.b", "t.c"].map(kernel);
    let [in_a, in_c] = &[a, c].map(|function| nest("module", &[function]));
    let input_one = [("A", &**a), ("B", a), ("M", in_a)];
    let input_two = [("A", &**b), ("B", c), ("M", in_c)];
    assert_eq!(effects(&[input_one, input_two].concat()), "-=-?c=");
}

#[test]
fn an_operation_without_a_symbol_has_its_own_history() {
    let [old, new] = &["t.a", "t.b"].map(|body| nest("t.initializer", &[body]));
    let [before, after] = &[old, new].map(|inner| nest("module", &[inner]));
    assert_eq!(effects(&[("M", before), ("A", new), ("N", after)]), "-c=");
}

#[test]
fn regions_that_are_left_out_are_not_called_the_same() {
    let text = "module {...}";
    assert_eq!(effects(&[("A", text), ("B", text)]), "--");
}

#[test]
fn a_folder_of_dumps_is_read_in_the_order_of_its_counts() {
    let [a, b, c] = &["t.a", "t.b", "t.c"].map(kernel);
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("top/one/0_9_a.mlir", a),
        ("top/one/0_10_a.mlir", b),
        ("top/two/0_0_a.mlir", c),
        ("top/two/0_1_a.mlir", c),
        ("top/1_m.mlir", &nest("module", &[b, a])),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, dump("A", text)).unwrap();
    }
    assert_eq!(marks(&Log::open(folder.path()).unwrap()), "-c?=c");
}

/// Several modules each have a `@kernel`, and threads run each pass on them in any order.
#[test]
fn after_a_dump_of_the_module_each_change_goes_to_its_pass() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let count = random.usize(1..5);
        let start = |it| (0..6).map(|line| format!("t.op{it} {line}\n")).collect();
        let mut bodies: Vec<String> = (0..count).map(start).collect();
        let whole = |bodies: &[String]| {
            let inner = bodies.iter().map(|it| nest("module", &[&kernel(it)]));
            nest("module @top", &[&inner.collect::<Vec<_>>().join("\n")])
        };
        let (mut text, mut wanted) = (dump("Start", &whole(&bodies)), String::from("-"));
        for pass in 0..random.usize(1..8) {
            let mut order: Vec<_> = (0..count).collect();
            random.shuffle(&mut order);
            for index in order {
                let changes = random.bool();
                if changes {
                    bodies[index] += &format!("t.new {pass}\n");
                }
                text += &dump(&format!("P{}", pass % 3), &kernel(&bodies[index]));
                wanted.push(if changes { 'c' } else { '=' });
            }
        }
        text += &dump("End", &whole(&bodies));
        let log = Log::from_reader(Path::new("log"), text.as_bytes()).unwrap();
        assert_eq!(marks(&log), wanted + "=", "{text}");
    }
}

#[test]
fn an_attribute_without_its_name_equals_its_alias() {
    let aliased = format!(
        "#a = #t.size<1>\n{}",
        nest("module", &[&kernel("t.a of #a")])
    );
    let [bare, named, other] =
        &["<1>", "#t.size<1>", "#t.rank<1>"].map(|it| kernel(&format!("t.a of {it}")));
    assert_eq!(
        effects(&[("M", &aliased), ("A", bare), ("N", &aliased)]),
        "-=="
    );
    assert_eq!(effects(&[("A", named), ("B", other)]), "-c");
}

#[test]
fn a_module_that_is_converted_whole_is_not_taken_for_its_converted_twin() {
    let old = |name| nest("module", &[&nest(&format!("t.func @{name}()"), &["t.a"])]);
    let new = |name| {
        let function = nest(&format!("u.func @{name}()"), &["u.a"]);
        nest(
            "module attributes {u}",
            &[&nest("u.unit @unit", &[&function])],
        )
    };
    let before = nest("module @top", &[&old("f"), &old("g")]);
    let after = nest("module @top", &[&new("f"), &new("g")]);
    let dumps = [
        ("M", &*before),
        ("A", &new("f")),
        ("A", &new("g")),
        ("N", &after),
    ];
    assert_eq!(effects(&dumps), "-cc=");
}

#[test]
fn dumps_of_the_whole_module_tell_inputs_apart_too() {
    let module = |name, body| nest("module", &[&nest(&format!("t.func @{name}()"), &[body])]);
    let (a, b, other) = (
        &module("f", "t.a"),
        &module("f", "t.b"),
        &module("g", "t.a"),
    );
    let (on_f, on_g) = ("A ('t.func' operation: @f)", "A ('t.func' operation: @g)");
    assert_eq!(effects(&[(on_f, a), (on_f, b), (on_g, other)]), "-??");
    let on_module = "M ('builtin.module' operation)";
    assert_eq!(effects(&[(on_f, a), (on_module, a), (on_f, b)]), "-=c");
}

#[test]
fn each_of_very_many_namesakes_is_compared_with_its_own_past() {
    const COUNT: usize = 300;
    let body = |index: usize, last: &str| {
        kernel(&format!("t.a {index}\nt.b {index}\nt.c {index}\n{last}"))
    };
    let module = |last: &str| {
        let inner =
            (0..COUNT).map(|index| nest(&format!("module @m{index}"), &[&body(index, last)]));
        let inner = Vec::from_iter(inner);
        nest("module", &Vec::from_iter(inner.iter().map(String::as_str)))
    };
    let mut order = Vec::from_iter(0..COUNT);
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    let mut dumps = Vec::new();
    for (pass, last) in [("Keep", "t.old"), ("Change", "t.new"), ("Again", "t.new")] {
        dumps.extend(order.iter().map(|&index| (pass, body(index, last))));
    }
    dumps.insert(0, ("First", module("t.old")));
    dumps.push(("Last", module("t.new")));
    let dumps = Vec::from_iter(dumps.iter().map(|(pass, text)| (*pass, &**text)));
    let [same, changed] = ["=", "c"].map(|mark| mark.repeat(COUNT));
    assert_eq!(effects(&dumps), format!("-{same}{changed}{same}="));
}
