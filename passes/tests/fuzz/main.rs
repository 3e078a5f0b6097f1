//! Seeded random tests. `cargo test` runs each briefly, and the targets of `mk/fuzz.mk` run them at length
//! by setting `FUZZ_COUNT` and the like. See `docs/trust.md`.

mod campaign;
mod combiners;
mod csmith;
mod facts;
mod folder;
mod functions;
mod generate;
mod hvx;
mod llc;
mod loops;
mod native;
mod numbers;
mod objects;
mod opcodes;
mod precision;
mod reader;
mod reduce;
mod rewrites;
mod stage;
mod transfers;
