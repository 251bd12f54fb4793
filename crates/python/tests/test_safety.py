import gc
import multiprocessing
import random
import sys
import threading
import warnings

import mlir_syntax
import pytest

LONG = "func.func @f(%a: i32) {\n" + "  arith.addi %a, %a : i32\n" * 50_000 + "  return\n}\n"


def touch(value):
    repr(value)
    if isinstance(value, mlir_syntax.Elements):
        value.tolist()


def visit(file):
    for op in file.operations():
        for value in *op.operands, *op.results, *op.bindings:
            touch((value, value.definition, value.owner, value.users))
        touch((op, op.parent, op.block, op.location, op.successors, op.operands_by_role))
        touch([block.arguments for region in op.regions for block in region.blocks])
        for value in op.attributes.values():
            touch(value)
    touch((file.check(), file.find("arith.*"), file.format().diff(file)))


def test_objects_outlive_their_file():
    file = mlir_syntax.parse("%c = arith.constant dense<1> : tensor<2xi8>\n%d = t.op %c")
    operations = file.operations()
    first = next(operations)
    value, elements = first.results[0], first.attributes["value"]
    del file, first
    gc.collect()
    assert value.users == list(operations)
    assert elements.tolist() == [1, 1]


def test_damaged_text_gives_at_most_our_own_exception(root):
    rng, samples = random.Random(1), sorted((root / "examples").rglob("*.mlir"))
    visited = 0
    for _ in range(300):
        text = bytearray(rng.choice(samples).read_bytes())
        for _ in range(3):
            at = rng.randrange(len(text))
            text[at : at + rng.randrange(9)] = bytes(rng.choices(b'%^#!@<>(){}[]":,\n\xff0', k=2))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", mlir_syntax.MlirWarning)
            try:
                visit(mlir_syntax.parse(bytes(text)))
                visited += 1
            except mlir_syntax.Error:
                pass
    assert visited > 200


def test_deep_text_needs_no_large_stack():
    depth, found = 4000, []
    text = '"t.op"() ({\n' * depth + "}) : () -> ()\n" * depth
    previous = threading.stack_size(256 << 10)
    thread = threading.Thread(target=lambda: found.extend(mlir_syntax.parse(text).operations()))
    thread.start()
    thread.join()
    threading.stack_size(previous)
    assert len(found) == depth


def test_other_threads_run_during_long_work():
    steps, is_started = [], threading.Event()

    def work():
        is_started.set()
        mlir_syntax.parse(LONG)
        steps.append("parsed")

    # With so long a turn, this thread goes on only where the other gives up the GIL.
    previous = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    thread = threading.Thread(target=work)
    thread.start()
    is_started.wait()
    steps.append("ran")
    thread.join()
    sys.setswitchinterval(previous)
    assert steps == ["ran", "parsed"]


def count(text):
    return len(list(mlir_syntax.parse(text).operations()))


@pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_work():
    expected = count(LONG)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count, [LONG]).get(timeout=120) == expected
