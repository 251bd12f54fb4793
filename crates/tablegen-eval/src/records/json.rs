//! The format of `llvm-tblgen --dump-json`, in which every object has its keys in byte order.

use std::io::{self, BufWriter, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Record, Records};
use crate::limits;
use crate::value::{Heap, Shape, Value};

const BUFFER_BYTES: usize = 64 << 10;

pub fn write(records: &Records, writer: impl Write) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, writer);
    stacker::grow(limits::STACK_BYTES, || {
        serde_json::to_writer(&mut writer, &Document(records))
    })?;
    writer.write_all(b"\n")?;
    writer.flush()
}

/// An array of what a function's iterator gives.
struct Array<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Array<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

struct Document<'a>(&'a Records);

impl Serialize for Document<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const INSTANCES: &str = "!instanceof";
        const VERSION: &str = "!tablegen_json_version";
        let mut records: Vec<_> = self
            .0
            .iter()
            .map(|record| (record.name(), record))
            .collect();
        records.sort_unstable_by_key(|&(name, _)| name);

        let mut document = serializer.serialize_map(None)?;
        document.serialize_entry(INSTANCES, &Instances(self.0, &records))?;
        document.serialize_entry(VERSION, &1)?;
        for &(name, record) in &records {
            if name != INSTANCES && name != VERSION {
                document.serialize_entry(name, &Object(record))?;
            }
        }
        document.end()
    }
}

/// For each class, the names of those of the records that derive from it.
struct Instances<'a>(&'a Records, &'a [(&'a str, Record<'a>)]);

impl Serialize for Instances<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let store = &self.0.store;
        let mut classes = vec![("", Vec::new()); store.classes.len()];
        for &class in store.class_names.values() {
            classes[class.index()].0 = store.class_name(class);
        }
        for &(name, record) in self.1 {
            for class in store.heap.types.superclasses(&record.def().parents) {
                classes[class.index()].1.push(name);
            }
        }
        classes.sort_unstable_by_key(|&(name, _)| name);
        serializer.collect_map(classes)
    }
}

struct Object<'a>(Record<'a>);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(record) = *self;
        let (heap, def) = (&record.records.store.heap, record.def());
        let entries = || {
            def.fields
                .entries()
                .iter()
                .map(|(name, field)| (heap.text(*name), field))
        };
        let open_fields = || {
            entries()
                .filter(|(_, field)| field.is_open)
                .map(|(name, _)| name)
        };
        let locations = || {
            def.spans.iter().map(|&span| {
                let location = record.records.sources.locate(span);
                let file = location.path().file_name().unwrap_or_default();
                format!("{}:{}", file.display(), location.line())
            })
        };
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("!anonymous", &def.is_anonymous)?;
        object.serialize_entry("!fields", &Array(open_fields))?;
        object.serialize_entry("!locs", &Array(locations))?;
        object.serialize_entry("!name", record.name())?;
        object.serialize_entry("!superclasses", &Array(|| record.superclasses()))?;
        let mut fields: Vec<_> = entries().collect();
        fields.sort_unstable_by_key(|&(name, _)| name);
        for (name, field) in fields {
            object.serialize_entry(name, &Json(heap, field.value))?;
        }
        object.end()
    }
}

struct Json<'a>(&'a Heap, Value);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(heap, value) = *self;
        let parts = heap.parts(value);
        match heap.shape(value) {
            Shape::Unset => serializer.serialize_unit(),
            Shape::Bit(is_set) => serializer.serialize_u8(is_set.into()),
            Shape::Int(number) => serializer.serialize_i64(number),
            Shape::String { text, .. } => serializer.serialize_str(heap.text(text)),
            Shape::Bits | Shape::List => {
                serializer.collect_seq(parts.iter().map(|&part| Json(heap, part)))
            }
            _ => {
                let mut object = serializer.serialize_map(None)?;
                self.write_members(&mut object)?;
                object.end()
            }
        }
    }
}

impl Json<'_> {
    fn write_members<M: SerializeMap>(&self, object: &mut M) -> Result<(), M::Error> {
        let Self(heap, value) = *self;
        let parts = heap.parts(value);
        let printable = format_args!("{}", heap.show(value));
        let variable = |value| matches!(heap.shape(value), Shape::Variable(_));
        match heap.shape(value) {
            Shape::Def { name, .. } => {
                object.serialize_entry("def", heap.text(name))?;
                object.serialize_entry("kind", "def")?;
                object.serialize_entry("printable", heap.text(name))
            }
            Shape::Dag => {
                let arguments = || {
                    parts[2..]
                        .chunks(2)
                        .map(|pair| (Json(heap, pair[0]), Json(heap, pair[1])))
                };
                object.serialize_entry("args", &Array(arguments))?;
                object.serialize_entry("kind", "dag")?;
                if parts[1] != Value::UNSET {
                    object.serialize_entry("name", &Json(heap, parts[1]))?;
                }
                object.serialize_entry("operator", &Json(heap, parts[0]))?;
                object.serialize_entry("printable", &printable)
            }
            Shape::Variable(name) => {
                object.serialize_entry("kind", "var")?;
                object.serialize_entry("printable", &printable)?;
                object.serialize_entry("var", heap.text(name))
            }
            Shape::BitOf(index) if variable(parts[0]) => {
                object.serialize_entry("index", &index)?;
                object.serialize_entry("kind", "varbit")?;
                object.serialize_entry("printable", &printable)?;
                object.serialize_entry("var", &format_args!("{}", heap.show(parts[0])))
            }
            _ => {
                object.serialize_entry("kind", "complex")?;
                object.serialize_entry("printable", &printable)
            }
        }
    }
}
