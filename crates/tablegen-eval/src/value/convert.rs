//! Conversions between types.

use super::{Heap, Opcode, Shape, Type, TypeKind, Value, Values};

impl Heap {
    /// The number that an `int`, a `bit` or fully known `bits` stand for.
    pub fn as_int(&self, value: Value) -> Option<i64> {
        match self.shape(value) {
            Shape::Int(number) => Some(number),
            Shape::Bit(is_set) => Some(is_set.into()),
            Shape::Bits => {
                self.parts(value)
                    .iter()
                    .rev()
                    .try_fold(0, |high, &bit| match self.shape(bit) {
                        Shape::Bit(is_set) => Some(high << 1 | i64::from(is_set)),
                        _ => None,
                    })
            }
            _ => None,
        }
    }

    /// One bit of a value whose type has it.
    pub fn bit_of(&mut self, value: Value, index: usize) -> Value {
        match self.shape(value) {
            Shape::Bits => self
                .parts(value)
                .get(index)
                .copied()
                .unwrap_or(Value::UNSET),
            Shape::Int(number) => Value::bit(index < 64 && number >> index & 1 == 1),
            _ if matches!(self.type_of(value), Type::BIT | Type::UNSET) => value,
            _ => self.make(Shape::BitOf(index as u32), Type::BIT, &[value]),
        }
    }

    pub fn split_bits(&mut self, value: Value, width: usize) -> Values {
        (0..width).map(|index| self.bit_of(value, index)).collect()
    }

    /// The value as one of type `to`, if that can be had now.
    pub fn convert(&mut self, value: Value, to: Type) -> Option<Value> {
        let from = self.type_of(value);
        if value == Value::UNSET || from == to {
            return Some(value);
        }
        match (self.shape(value), self.types.kind(to)) {
            (Shape::Bit(_) | Shape::Bits, TypeKind::Int) => {
                self.as_int(value).map(|number| self.int(number))
            }
            (Shape::Int(number @ (0 | 1)), TypeKind::Bit) => Some(Value::bit(number == 1)),
            (Shape::Int(number), &TypeKind::Bits(width)) if fits(number, width) => {
                let bits = self.split_bits(value, width);
                Some(self.bits(&bits))
            }
            (Shape::Bits, TypeKind::Bit) => match self.parts(value) {
                &[bit] => Some(bit),
                _ => None,
            },
            (_, TypeKind::Bits(1)) if from == Type::BIT => Some(self.bits(&[value])),
            (Shape::List, &TypeKind::List(element)) => {
                let mut elements = Values::from_slice(self.parts(value));
                for item in &mut elements {
                    *item = self.convert(*item, element)?;
                    // The caller's next step reports that the work is spent.
                    self.spend(1).ok()?;
                }
                Some(self.make(Shape::List, to, &elements))
            }
            _ => self.types.is_subtype(from, to).then_some(value),
        }
    }

    /// The value as one of type `to`, under a `!cast` if the conversion has to wait.
    pub fn coerce(&mut self, value: Value, to: Type) -> Option<Value> {
        let from = self.type_of(value);
        if self.types.is_subtype(from, to) {
            return Some(value);
        }
        self.convert(value, to).or_else(|| {
            let cast = Shape::Operation(Opcode::Cast, to);
            self.types
                .converts(from, to)
                .then(|| self.make(cast, to, &[value]))
        })
    }

    /// Like `coerce`, but a `bits` value is spelt out, so that a `let` can replace some of it.
    pub fn coerce_for_field(&mut self, value: Value, to: Type) -> Option<Value> {
        let value = self.coerce(value, to)?;
        match self.types.width(to) {
            Some(width) if self.shape(value) != Shape::Bits => {
                let bits = self.split_bits(value, width);
                Some(self.bits(&bits))
            }
            _ => Some(value),
        }
    }
}

/// Whether `width` bits hold the number, signed or unsigned.
fn fits(number: i64, width: usize) -> bool {
    width >= 64 || number >> width == 0 || (width > 0 && number >> (width - 1) == -1)
}
