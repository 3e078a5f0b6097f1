//! Dense ids. Each indexes the tables of one [`Function`](super::Function).

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id at this position of its table.
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position of this id in its table.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, concat!($prefix, "{}"), self.0)
            }
        }
    )*};
}

ids! {
    /// A virtual register. [`Function::reg_name`](super::Function::reg_name) spells it as the input does.
    VReg "%";
    /// A basic block, numbered in layout order. Block 0 is the entry.
    Block "bb.";
    /// An instruction. Those of the input are numbered in layout order, and new ones follow them.
    Inst "inst.";
    /// A piece of text that the function keeps for an operand. Equal texts have equal ids.
    Text "text.";
}
