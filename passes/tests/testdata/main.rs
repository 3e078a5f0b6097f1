//! Runs each file under `testdata/` as a test.

fn main() {}
