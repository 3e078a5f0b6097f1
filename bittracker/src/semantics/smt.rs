//! The reading of a definition as SMT-LIB terms.
