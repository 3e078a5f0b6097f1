//! Seeded random tests. `cargo test` runs each briefly, and the targets of `mk/fuzz.mk` run them at length
//! by setting `FUZZ_COUNT` and the like. See `docs/trust.md`.

mod campaign;
mod csmith;
mod facts;
mod functions;
mod generate;
mod numbers;
mod precision;
mod reader;
mod reduce;
mod rewrites;
mod transfers;
