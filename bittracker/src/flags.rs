//! Small sets of named flags that can be built in constants.

macro_rules! bit_flags {
    ($(#[$doc:meta])* $name:ident($word:ty) { $($(#[$flag_doc:meta])* $flag:ident = $bit:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name($word);

        impl $name {
            /// The empty set.
            pub const NONE: Self = Self(0);
            $($(#[$flag_doc])* pub const $flag: Self = Self(1 << $bit);)*

            /// The set with these bits.
            pub const fn from_bits(bits: $word) -> Self {
                Self(bits)
            }

            /// The bits of this set.
            pub const fn bits(self) -> $word {
                self.0
            }

            /// Whether any of `flags` is in the set.
            pub const fn has(self, flags: Self) -> bool {
                self.0 & flags.0 != 0
            }

            /// This set and `flags`.
            #[must_use]
            pub const fn with(self, flags: Self) -> Self {
                Self(self.0 | flags.0)
            }

            /// This set, less `flags`.
            #[must_use]
            pub const fn without(self, flags: Self) -> Self {
                Self(self.0 & !flags.0)
            }
        }
    };
}
