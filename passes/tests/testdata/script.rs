//! Makes a bash script of a test's `RUN:` lines, and runs it.

use libtest_mimic::Failed;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const VERIFY: &str =
    "llc-22 -mtriple=hexagon -mcpu=hexagonv67 -x mir -run-pass=none -verify-machineinstrs -o /dev/null";
const TIME_LIMIT_SECONDS: &str = "300";

pub struct Test {
    pub path: PathBuf,
    pub text: String,
    /// Its working directory, which outlives it so that a failure can be studied.
    pub folder: PathBuf,
}

/// What stands behind the name `FileCheck`.
pub enum Checker {
    FileCheck,
    /// Saves its arguments and its input in the folder `recorded`, numbered in order.
    Recorder,
}

fn quoted(path: &Path) -> Result<String, Failed> {
    Ok(shlex::try_quote(&path.to_string_lossy())?.into_owned())
}

impl Test {
    /// The comment mark of the line that asks for `make bless`, if there is one.
    pub fn bless_mark(&self) -> Option<&str> {
        let mut notes = self.text.lines().filter_map(|line| line.split_once(" NOTE:"));
        notes.find(|(_, note)| note.contains("make bless")).map(|(mark, _)| mark)
    }

    pub fn is_blessed(&self) -> bool {
        self.bless_mark().is_some()
    }

    /// The commands, with continued lines joined.
    fn commands(&self) -> Vec<String> {
        let (mut commands, mut open) = (Vec::new(), String::new());
        for (_, line) in self.text.lines().filter_map(|line| line.split_once("RUN:")) {
            match line.trim().strip_suffix('\\') {
                Some(start) => open = open + start + " ",
                None => commands.push(std::mem::take(&mut open) + line.trim()),
            }
        }
        commands.extend((!open.is_empty()).then_some(open));
        commands
    }

    fn substitute(&self, command: &str) -> Result<String, Failed> {
        let mut command = command.to_owned();
        if let Some(flags) = command.strip_prefix("%opt") {
            let is_for_checker = |flag: &&str| flag.contains("-check-prefix") || flag.contains("-check-not=");
            let (checker, own): (Vec<_>, Vec<_>) = flags.split_whitespace().partition(is_for_checker);
            let (checker, own) = (checker.join(" "), own.join(" "));
            command = format!(
                "bitopt {own} %s -o %t.out.mir; %verify %t.out.mir; \
                 sed 's/ ; [^\"]*$//' %t.out.mir | FileCheck {checker} %s"
            );
        }
        let values = [
            ("%%", "%".into()),
            ("%verify", VERIFY.into()),
            ("%s", quoted(&self.path)?),
            ("%S", quoted(self.path.parent().unwrap_or(&self.path))?),
            ("%t", quoted(&self.folder.join("t"))?),
        ];
        let (mut done, mut rest) = (String::new(), command.as_str());
        while let Some(percent) = rest.find('%') {
            let found = values.iter().find(|(name, _)| rest[percent..].starts_with(name));
            let (name, value) = found.map_or(("%", "%"), |(name, value)| (*name, value.as_str()));
            done.extend([&rest[..percent], value]);
            rest = &rest[percent + name.len()..];
        }
        Ok(done + rest)
    }

    /// bitopt keeps comments, so a CHECK line would find itself in the output. The checker therefore never
    /// sees the test's own comment lines.
    fn prelude(&self, checker: Checker) -> Result<String, Failed> {
        let is_comment = |line: &&str| line.trim_start().starts_with([';', '#']);
        let comments = self.folder.join("comments");
        fs::write(
            &comments,
            self.text.lines().filter(is_comment).flat_map(|line| [line, "\n"]).collect::<String>(),
        )?;
        let (blank, strict) =
            if self.is_blessed() { ("| sed '/^\\s*$/d'", "--match-full-lines") } else { ("", "") };
        let check = match checker {
            Checker::FileCheck => format!("command FileCheck {strict} \"$@\""),
            Checker::Recorder => {
                let folder = self.folder.join("recorded");
                fs::create_dir(&folder)?;
                format!("{{ echo \"$*\"; cat; }} > {0}/$((100 + $(ls {0} | wc -l)))", quoted(&folder)?)
            }
        };
        Ok(format!(
            "set -eo pipefail\n\
             FileCheck() {{ {{ grep -avxFf {} || true; }} {blank} | {check}; }}\n\
             FileCheck-22() {{ FileCheck \"$@\"; }}\n",
            quoted(&comments)?
        ))
    }

    pub fn run(&self, checker: Checker) -> Result<(), Failed> {
        let commands = self.commands();
        if commands.is_empty() {
            return Err("it has no RUN line; a file that only serves other tests belongs in Inputs/".into());
        }
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder)?;
        }
        fs::create_dir_all(&self.folder)?;
        let mut script = self.prelude(checker)?;
        for command in commands {
            // `set -e` alone would let a failing `a && b` or `! a` pass.
            let (shown, command) = (shlex::try_quote(&command)?, self.substitute(&command)?);
            script += &format!("echo RUN: {shown} >&2\n{command}\n[ $? = 0 ]\n");
        }
        fs::write(self.folder.join("script"), script)?;
        let output = Command::new("timeout")
            .args([TIME_LIMIT_SECONDS, "bash", "script"])
            .current_dir(&self.folder)
            .env("PATH", crate::search_path()?)
            .stdin(Stdio::null())
            .output()?;
        if output.status.success() {
            return Ok(());
        }
        let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        Err(format!("{} in {}\n{out}{errors}", output.status, self.folder.display()).into())
    }
}
