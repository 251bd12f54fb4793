//! Predicates, rounding modes and flags.

use crate::nodes::{Attribute, TypedNode};
use crate::values::unquote_text;

/// An enum that is written as a keyword in custom form, and as its number in generic form.
pub(crate) trait Keyword: Copy + 'static {
    /// In the order of their numbers.
    const ALL: &[(Self, &'static str)];

    fn spelled(text: &[u8]) -> Option<Self> {
        let keyword = unquote_text(text);
        Self::ALL
            .iter()
            .find(|(_, known)| *known == keyword)
            .map(|&(value, _)| value)
    }

    fn numbered(attribute: Attribute<'_>) -> Option<Self> {
        Self::ALL
            .get(usize::try_from(attribute.integer()?).ok()?)
            .map(|&(value, _)| value)
    }
}

macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
        }

        impl $name {
            /// As the custom form spells it.
            pub fn keyword(self) -> &'static str {
                Self::ALL[self as usize].1
            }
        }

        impl Keyword for $name {
            const ALL: &[(Self, &'static str)] = &[$((Self::$variant, $keyword),)*];
        }
    };
}

keywords! {
    /// What `arith.cmpi` tests.
    IntegerPredicate {
        Eq "eq", Ne "ne", Slt "slt", Sle "sle", Sgt "sgt", Sge "sge", Ult "ult", Ule "ule", Ugt "ugt", Uge "uge",
    }
}

keywords! {
    /// What `arith.cmpf` tests.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", Uno "uno", True "true",
    }
}

keywords! {
    /// How a result that is not exact is rounded.
    RoundingMode {
        ToNearestEven "to_nearest_even", Downward "downward", Upward "upward", TowardZero "toward_zero",
        ToNearestAway "to_nearest_away",
    }
}

bitflags::bitflags! {
    /// The flags in `overflow<…>`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Overflow: u32 {
        /// No signed wrap.
        const NSW = 1;
        /// No unsigned wrap.
        const NUW = 2;
    }

    /// The flags in `fastmath<…>`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FastMath: u32 {
        /// May reassociate.
        const REASSOC = 1;
        /// No NaN.
        const NNAN = 2;
        /// No infinity.
        const NINF = 4;
        /// The sign of zero does not matter.
        const NSZ = 8;
        /// May multiply by a reciprocal.
        const ARCP = 16;
        /// May fuse operations.
        const CONTRACT = 32;
        /// May approximate functions.
        const AFN = 64;
        /// All of them.
        const FAST = 127;
    }
}

/// The flags that a list such as `nnan, "ninf,afn"` names. `None` if one is unknown.
pub(crate) fn flags_spelled<F: bitflags::Flags>(list: &str) -> Option<F> {
    list.split(',')
        .map(|word| word.trim().trim_matches('"').trim())
        .try_fold(F::empty(), |flags, word| match word {
            "none" => Some(flags),
            _ if word.contains(char::is_uppercase) => None,
            _ => Some(flags.union(F::from_name(&word.to_uppercase())?)),
        })
}

/// From `#arith.fastmath<…>` or `#arith<fastmath<…>>`, and their like.
pub(super) fn flags_of_attribute<F: bitflags::Flags>(attribute: Attribute<'_>) -> Option<F> {
    let Attribute::DialectAttribute(attribute) = attribute.untyped()? else {
        return None;
    };
    flags_spelled(attribute.text().rsplit('<').next()?.split('>').next()?)
}
