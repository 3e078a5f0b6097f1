//! What the name of a compiler says, as in `hexagon-unknown-linux-musl-clang++-22`.

use super::targets;
use std::ffi::OsString;
use std::path::Path;

/// The parts of a name of the form `[PREFIX-]DRIVER[-RELEASE]`.
#[derive(Debug, Default, PartialEq)]
pub struct CompilerName {
    /// The prefix, if it names a target.
    pub triple: Option<String>,
    pub is_cxx: bool,
    pub release: Option<u32>,
}

impl CompilerName {
    /// The parts of the last component of `program`, if that is a compiler's name.
    pub fn parse(program: &Path) -> Option<Self> {
        let name = program.file_name()?.to_str()?;
        let (name, release) = match name.rsplit_once('-').map(|(start, end)| (start, end.parse())) {
            Some((start, Ok(release))) => (start, Some(release)),
            _ => (name, None),
        };
        let (prefix, driver) = name.rsplit_once('-').unwrap_or(("", name));
        let is_cxx = match driver {
            "cc" | "clang" | "gcc" => false,
            "c++" | "clang++" | "g++" => true,
            _ => return None,
        };
        let is_triple = prefix.contains('-') || targets::placement(prefix).is_some();
        Some(Self { triple: is_triple.then(|| prefix.to_owned()), is_cxx, release })
    }

    /// The flags that make plain `clang` behave as a compiler of this name.
    pub fn implied_flags(&self) -> Vec<OsString> {
        let mode = self.is_cxx.then(|| "--driver-mode=g++".into());
        mode.into_iter().chain(self.target_flag()).collect()
    }

    pub fn target_flag(&self) -> Option<OsString> {
        self.triple.as_ref().map(|triple| format!("--target={triple}").into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_names() {
        let parse = |name: &str| CompilerName::parse(name.as_ref());
        assert_eq!(parse("/bin/bitopt-cc"), Some(CompilerName::default()));
        assert_eq!(parse("hexagon-clang").unwrap().triple.unwrap(), "hexagon");
        let full = CompilerName { triple: Some("x86_64-linux-gnu".into()), is_cxx: true, release: Some(22) };
        assert_eq!(parse("x86_64-linux-gnu-clang++-22"), Some(full));
        for other in ["bitopt", "bitopt-16", "clang.mir", "clang-format-22", ""] {
            assert_eq!(parse(other), None);
        }
    }
}
