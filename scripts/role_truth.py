"""The right role of each operand, according to llvm-tblgen and mlir-opt. None of our code runs."""

import json
import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

OPERATION = re.compile(r'\s*(?:(%\w+)(?::\d+)? = )?"([^"]+)"\(([^)]*)\)')
PLACE = re.compile(r' loc\("<stdin>":(\d+):(\d+)\)')
SEGMENT_SIZES = re.compile(r"operandSegmentSizes = array<i32: ([\d, ]+)>")
VALUE = r"%[\w$.-]+"
RESULT_NAMES = re.compile(rf"((?:{VALUE}(?:\s*:\s*\d+)?\s*,\s*)*{VALUE}(?:\s*:\s*\d+)?)\s*=\s*$")
COMMENT = re.compile(r"//.*")

Place = tuple[int, int]


@dataclass
class Definition:
    # The name of each operand, and whether its length varies.
    operands: list[tuple[str | None, bool]]
    assembly_format: str | None


@dataclass
class Printed:
    """An operation in mlir-opt's generic form. `text` lacks its regions."""

    result: str | None
    name: str
    operands: list[str]
    text: str

    def place(self) -> Place | None:
        found = PLACE.fullmatch(self.text, max(self.text.rfind(" loc("), 0))
        return (int(found[1]), int(found[2])) if found else None

    def operand_types(self) -> list[str]:
        """Empty if they cannot be told apart."""
        types, depth = [""], 0
        for piece in re.split(r"(->|[(<\[{}\]>),])", self.text.rpartition(" : (")[2]):
            depth += (piece in tuple("(<[{")) - (piece in tuple(")>]}"))
            if depth < 0:
                break
            if (piece, depth) == (",", 0):
                types.append("")
            else:
                types[-1] += piece
        return types if len(types) == len(self.operands) else []


@dataclass
class Truth:
    """An operation in the source: the name and the role of each operand."""

    printed: Printed
    definition: Definition
    operands: list[tuple[str | None, str | None]] = field(default_factory=list)


def definitions_in(records: dict[str, Any]) -> Iterator[tuple[str, Definition]]:
    for operation in map(records.__getitem__, records["!instanceof"].get("Op", [])):
        operands = []
        for reference, name in operation["arguments"]["args"]:
            argument = records[reference["def"]]
            if "OpVariable" in argument["!superclasses"]:
                argument = records[argument["constraint"]["def"]]
            classes = set(argument["!superclasses"])
            if "TypeConstraint" in classes:
                operands.append((name, bool(classes & {"Optional", "Variadic"})))
        dialect = records[operation["opDialect"]["def"]]["name"]
        yield f"{dialect}.{operation['opName']}", Definition(operands, operation["assemblyFormat"])


def installed_definitions(llvm_tblgen: str, include: Path) -> dict[str, Definition]:
    def read(path: Path) -> dict[str, Definition]:
        command = [llvm_tblgen, "--dump-json", f"-I{include}", f"-I{path.parent}", str(path)]
        run = subprocess.run(command, capture_output=True, check=False)
        return dict(definitions_in(json.loads(run.stdout))) if run.returncode == 0 else {}

    with ThreadPoolExecutor(4) as pool:
        files = pool.map(read, sorted(include.glob("mlir/**/*.td")))
        return {name: definition for file in files for name, definition in file.items()}


def read_generic(generic: str) -> tuple[list[Printed], dict[str, Place]]:
    """The operations, and the places of block arguments. Generic form repeats no value's name."""
    operations, unclosed, arguments = [], [], {}
    for line in generic.split("\n"):
        if found := OPERATION.match(line):
            operations.append(Printed(found[1], found[2], re.findall(r"%[\w#]+", found[3]), line))
            if line.endswith("({"):
                unclosed.append(operations[-1])
        elif line.lstrip().startswith("})"):
            unclosed.pop().text += line
        elif line.lstrip().startswith("^"):
            for name, rest in re.findall(r"(%\w+): ([^%]*)", line):
                if place := PLACE.search(rest):
                    arguments[name] = int(place[1]), int(place[2])
    return operations, arguments


def source_names(
    lines: list[str], operations: list[Printed], arguments: dict[str, Place]
) -> dict[str, str]:
    """What the source calls each value of the generic form, with `#0` where it has no number."""
    names = {}
    for printed, (line, column) in arguments.items():
        if found := re.match(VALUE, lines[line - 1][column - 1 :]):
            names[f"{printed}#0"] = f"{found[0]}#0"
    for operation in operations:
        if operation.result and (place := operation.place()) and place[0] > 0:
            before = [*lines[max(place[0] - 8, 0) : place[0] - 1]]
            before = [COMMENT.sub("", line) for line in before]
            found = RESULT_NAMES.search("\n".join([*before, lines[place[0] - 1][: place[1] - 1]]))
            groups = re.findall(rf"({VALUE})(?:\s*:\s*(\d+))?", found[1] if found else "")
            results = [f"{name}#{at}" for name, size in groups for at in range(int(size or 1))]
            names |= {f"{operation.result}#{at}": name for at, name in enumerate(results)}
    return names


def numbered(value: str) -> str:
    return "".join(value.split()) if "#" in value else f"{value}#0"


def roles(operation: Printed, definition: Definition) -> list[str | None]:
    varying = sum(varies for _, varies in definition.operands)
    each = (len(operation.operands) - len(definition.operands)) // max(varying, 1) + 1
    sizes = [each if varies else 1 for _, varies in definition.operands]
    if varying > 1 and (stated := SEGMENT_SIZES.search(operation.text)):
        sizes = [int(size) for size in stated[1].split(",")]
    named = zip(definition.operands, sizes, strict=True)
    return [name for (name, _), size in named for _ in range(size)]


def truths(
    source: str, generic: str, definitions: dict[str, Definition]
) -> dict[tuple[Place, str], Truth]:
    """The operations that are written in `source`, by the place of the name and by the name."""
    lines = source.split("\n")
    operations, arguments = read_generic(generic)
    names = source_names(lines, operations, arguments)
    found: dict[tuple[Place, str], Truth] = {}
    for operation in operations:
        place, definition = operation.place(), definitions.get(operation.name)
        if not (place and place[0] > 0 and definition):
            continue
        # What an operation implies, such as the body of `linalg.add`, has that operation's place.
        written = re.match(r'"?([\w$.]+)', lines[place[0] - 1][place[1] - 1 :])
        if written and f".{operation.name}".endswith(f".{written[1]}"):
            values = [names.get(numbered(value)) for value in operation.operands]
            pairs = list(zip(values, roles(operation, definition), strict=True))
            found.setdefault((place, operation.name), Truth(operation, definition, pairs))
    return found
