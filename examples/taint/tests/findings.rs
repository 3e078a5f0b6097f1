//! Runs the checker on each kind of code.

use std::fs::File;
use std::process::Command;

fn run(file: &str, args: &[&str]) -> String {
    let input = File::open(format!("{}/tests/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_taint")).args(args).stdin(input).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The results of the loads that are reported.
fn findings(file: &str) -> Vec<String> {
    let result =
        |line: &str| line.strip_prefix("lookup: tainted address in ")?.split(':').next().map(String::from);
    run(file, &[]).lines().map(|line| result(line).unwrap()).collect()
}

#[test]
fn hexagon() {
    assert_eq!(findings("hexagon.mir"), ["%5", "%9"]);
}

#[test]
fn aarch64() {
    assert_eq!(findings("aarch64.mir"), ["%4"]);
}

#[test]
fn generic() {
    assert_eq!(findings("generic.mir"), ["%7"]);
}

#[test]
fn the_dump_shows_the_tainted_bits() {
    let dump = run("hexagon.mir", &["--dump"]);
    let phi = dump.lines().find(|line| line.contains("= PHI")).unwrap();
    assert!(phi.ends_with("tainted ff"), "{phi}");
}
