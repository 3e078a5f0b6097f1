//! Lets llc's options reach the plugin's stages by the names of the passes that they replace. llc reads
//! these options before the plugin has a say, so the wrapper rewrites them.

use std::ffi::OsString;

/// LLVM's passes, each with the stage that replaces it.
const REPLACED: [(&str, &str); 2] =
    [("hexagon-loop-resched-pass", "bitopt-resched"), ("hexagon-bit-simplify", "bitopt-simplify")];

/// The same, for the stage that runs only when asked to.
const COMBINER: (&str, &str) = ("machine-combiner", "bitopt-combine");

/// The plugin itself sees to `-start-after` and `-stop-before`, which do not run the pass that they name.
const OPTIONS: [&str; 5] = ["run-pass", "start-before", "stop-after", "print-before", "print-after"];

pub fn translate(args: Vec<OsString>, combines: bool) -> Vec<OsString> {
    let (mut translated, mut args) = (Vec::new(), args.into_iter());
    while let Some(arg) = args.next() {
        let text =
            arg.to_str().filter(|text| text.starts_with('-')).unwrap_or_default().trim_start_matches('-');
        let (option, value) =
            text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value.into())));
        if OPTIONS.contains(&option)
            && let Some(value) = value.or_else(|| args.next())
        {
            translated
                .extend(rewrite(option, &value.to_string_lossy(), combines).into_iter().map(OsString::from));
        } else {
            translated.push(arg);
        }
    }
    translated
}

fn rewrite(option: &str, passes: &str, combines: bool) -> Vec<String> {
    let stages = || REPLACED.into_iter().chain(combines.then_some(COMBINER));
    let replaced = |name: &str| stages().find(|&(theirs, ours)| name == theirs || name == ours);
    if let ("start-before", Some((theirs, _))) = (option, replaced(passes)) {
        return vec![format!("-start-after={theirs}"), "-bitopt-start-with-stage".into()];
    }
    let names: Vec<_> = passes.split(',').map(|name| replaced(name).map_or(name, |(_, ours)| ours)).collect();
    vec![format!("-{option}={}", names.join(","))]
}
