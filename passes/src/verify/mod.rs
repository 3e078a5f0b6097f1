//! Checks a function against its rewritten form.
