//! The arith operations of LLVM 16 to 24.

/// What an operation takes and gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Constant,
    Unary,
    Binary,
    ExtendedSum,
    ExtendedProduct,
    Cast,
    ScalingCast,
    Compare,
    Select,
}

macro_rules! kinds {
    ($($variant:ident $name:literal $shape:ident,)*) => {
        /// Which arith operation it is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The operation's full name, such as `arith.addi`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub(super) fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            pub(super) fn shape(self) -> Shape {
                match self { $(Self::$variant => Shape::$shape,)* }
            }
        }
    };
}

kinds! {
    Constant "arith.constant" Constant,
    AddI "arith.addi" Binary,
    SubI "arith.subi" Binary,
    MulI "arith.muli" Binary,
    ShLI "arith.shli" Binary,
    DivSI "arith.divsi" Binary,
    DivUI "arith.divui" Binary,
    ShRSI "arith.shrsi" Binary,
    ShRUI "arith.shrui" Binary,
    CeilDivSI "arith.ceildivsi" Binary,
    CeilDivUI "arith.ceildivui" Binary,
    FloorDivSI "arith.floordivsi" Binary,
    RemSI "arith.remsi" Binary,
    RemUI "arith.remui" Binary,
    AndI "arith.andi" Binary,
    OrI "arith.ori" Binary,
    XOrI "arith.xori" Binary,
    MaxSI "arith.maxsi" Binary,
    MaxUI "arith.maxui" Binary,
    MinSI "arith.minsi" Binary,
    MinUI "arith.minui" Binary,
    AddF "arith.addf" Binary,
    SubF "arith.subf" Binary,
    MulF "arith.mulf" Binary,
    DivF "arith.divf" Binary,
    RemF "arith.remf" Binary,
    MaxF "arith.maxf" Binary,
    MinF "arith.minf" Binary,
    MaximumF "arith.maximumf" Binary,
    MinimumF "arith.minimumf" Binary,
    MaxNumF "arith.maxnumf" Binary,
    MinNumF "arith.minnumf" Binary,
    MaximumNumF "arith.maximumnumf" Binary,
    MinimumNumF "arith.minimumnumf" Binary,
    NegF "arith.negf" Unary,
    FlushDenormals "arith.flush_denormals" Unary,
    AddUIExtended "arith.addui_extended" ExtendedSum,
    SubUIExtended "arith.subui_extended" ExtendedSum,
    MulSIExtended "arith.mulsi_extended" ExtendedProduct,
    MulUIExtended "arith.mului_extended" ExtendedProduct,
    ExtSI "arith.extsi" Cast,
    ExtUI "arith.extui" Cast,
    TruncI "arith.trunci" Cast,
    ExtF "arith.extf" Cast,
    TruncF "arith.truncf" Cast,
    ConvertF "arith.convertf" Cast,
    SIToFP "arith.sitofp" Cast,
    UIToFP "arith.uitofp" Cast,
    Bitcast "arith.bitcast" Cast,
    FPToSI "arith.fptosi" Cast,
    FPToUI "arith.fptoui" Cast,
    IndexCast "arith.index_cast" Cast,
    IndexCastUI "arith.index_castui" Cast,
    ScalingExtF "arith.scaling_extf" ScalingCast,
    ScalingTruncF "arith.scaling_truncf" ScalingCast,
    CmpI "arith.cmpi" Compare,
    CmpF "arith.cmpf" Compare,
    Select "arith.select" Select,
}

impl Kind {
    /// The dialect's names for its operands, in order.
    pub fn operand_names(self) -> &'static [&'static str] {
        match self.shape() {
            Shape::Constant => &[],
            Shape::Unary => &["operand"],
            Shape::Binary | Shape::ExtendedSum | Shape::ExtendedProduct | Shape::Compare => {
                &["lhs", "rhs"]
            }
            Shape::Cast => &["in"],
            Shape::ScalingCast => &["in", "scale"],
            Shape::Select => &["condition", "true_value", "false_value"],
        }
    }

    pub(crate) fn result_count(self) -> usize {
        if matches!(self.shape(), Shape::ExtendedSum | Shape::ExtendedProduct) {
            2
        } else {
            1
        }
    }
}
