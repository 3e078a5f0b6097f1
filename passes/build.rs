//! Links `bitopt` at a fixed address on Linux. The opcode tables are full of pointers, and relocating them would
//! take a tenth of the time that a small file does.

fn main() {
    let is = |key: &str, value: &str| std::env::var(key).is_ok_and(|it| it == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
