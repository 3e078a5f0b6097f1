//! `bitopt bisect`: finds the one rewrite of a whole build with which its test starts to fail.
//!
//! A function's rewrites depend on no other function. So the rewrites of a build form one list, by file and then by
//! function, and a binary search over its prefixes ends at one of them even if the fault needs several.

mod builds;
mod reproducer;
mod search;

use super::symbols::{lasting_name, readable};
use super::toolchain::trial::Plan;
use super::{Failure, output};
use builds::{Builds, Outcome, Variant};
use reproducer::Reproducer;
use search::{Culprit, Rewrites};
use std::path::PathBuf;
use std::process::ExitCode;

const HELP: &str = "\
Start from a clean tree, or give a build command that cleans first. Before each later build, bisect deletes the
objects that must change, and at the end it deletes all that it has built.

Example:
  make clean && bitopt bisect --build 'make -j8' --test 'qemu-hexagon ./program'";

/// The exit status when the test fails, but no rewrite is to blame.
const NO_CULPRIT: u8 = 3;

/// Find the file, the function and the one rewrite with which a build's test starts to fail
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// A shell command that builds the program, with bitopt as its compiler
    #[arg(long, value_name = "CMD")]
    build: String,
    /// A shell command that succeeds if the program is right
    #[arg(long, value_name = "CMD")]
    test: String,
    /// Count a test that runs for this long as failed
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// The folder for the reproducer
    #[arg(short, long, value_name = "FOLDER", default_value = "bitopt-reproducer")]
    output: PathBuf,
}

pub fn main(args: Args) -> Result<ExitCode, Failure> {
    let mut builds = Builds::new(&args.build, &args.test, args.timeout)?;
    let all = builds.try_variant("with every rewrite", &Variant::Planned(Plan::default()))?;
    if all.passes() {
        return Err(Failure::input("the test passes with every rewrite, so there is nothing to find"));
    }
    let stock = builds.try_variant("with stock clang", &Variant::Stock)?;
    if !stock.passes() {
        return no_culprit(&stock_fails(&stock), &stock);
    }
    let rewrites = Rewrites::new(all.ledger);
    let none = builds.try_variant("with no rewrite", &rewrites.first(0))?;
    if !none.passes() {
        let finding = "No rewrite is to blame: stock clang passes, but bitopt fails even when it makes none.\n\
             The two still differ, since LLVM's own bit passes or combiners do not run and its loop passes are\n\
             checked. Look for undefined behaviour in the program, or for a fault in another of LLVM's passes.\n\
             To ship meanwhile, build with --bitopt-off.";
        return no_culprit(finding, &none);
    }
    let culprit = search::culprit(&mut builds, &rewrites)?;
    let reproducer = Reproducer::make(&mut builds, &rewrites, &culprit, &args.output);
    let switches = working_switches(&mut builds, &culprit)?;
    output::print(describe(&culprit, &reproducer, &switches)).map(|()| ExitCode::SUCCESS)
}

fn stock_fails(stock: &Outcome) -> String {
    let is_stale = |path: &&PathBuf| builds::has_bitopts_mark(path);
    match stock.outputs.iter().find(is_stale) {
        Some(path) => format!(
            "Stock clang fails too, but {} still holds code of bitopt's that the build did not compile again.\n\
             Start from a clean tree.",
            path.display()
        ),
        None => "Stock clang fails too, so no rewrite of bitopt's is to blame.".into(),
    }
}

fn no_culprit(finding: &str, outcome: &Outcome) -> Result<ExitCode, Failure> {
    output::print(format!("{finding}\n\n{}\n", outcome.describe())).map(|()| ExitCode::from(NO_CULPRIT))
}

/// The switches with which the whole build has been seen to pass, the narrowest first.
fn working_switches(builds: &mut Builds, culprit: &Culprit) -> Result<Vec<String>, Failure> {
    let mut working = Vec::new();
    for option in [
        format!("function-off={}", lasting_name(&culprit.function)),
        format!("rule-off={}", culprit.rewrite.rule),
    ] {
        let switch = format!("--bitopt-{option}");
        if builds.try_variant(&format!("with {switch}"), &Variant::Switched(format!("--{option}")))?.passes()
        {
            working.push(switch);
        }
    }
    working.push("--bitopt-off".into());
    Ok(working)
}

fn describe(culprit: &Culprit, reproducer: &Result<Reproducer, Failure>, switches: &[String]) -> String {
    let Culprit { rewrite, number, of, .. } = culprit;
    let found = reproducer.as_ref().ok();
    let rows = [
        ("File", found.map(|it| it.source_file.clone())),
        ("Built into", culprit.output.as_ref().map(|path| path.display().to_string())),
        ("Function", Some(readable(lasting_name(&culprit.function)))),
        (
            "Rewrite",
            Some(format!("number {number} of its {of}, by the rule {} of {}", rewrite.rule, rewrite.pass)),
        ),
        ("Change", Some(found.map_or(&rewrite.instruction, |it| &it.change).clone())),
        ("Source", found.map(|it| it.source_line.clone())),
        (
            "Reproducer",
            Some(match reproducer {
                Ok(reproducer) => reproducer.script.display().to_string(),
                Err(failure) => format!("none, since {}", failure.message),
            }),
        ),
    ];
    let rows =
        rows.into_iter().filter_map(|(title, text)| Some(format!("  {:12}{}\n", format!("{title}:"), text?)));
    format!(
        "{} when this rewrite is made, and passes with all those before it:\n\n{}\n\
         The whole build passes with any one of these:\n\n  {}\n",
        if culprit.breaks_build { "The build fails" } else { "The test fails" },
        rows.collect::<String>(),
        switches.join("\n  ")
    )
}
