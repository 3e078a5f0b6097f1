//! Lets llc's options reach the plugin's stages by the names of the passes that they replace. llc reads
//! these options before the plugin has a say, so the wrapper rewrites them.

use super::options::Options;
use super::targets;
use std::ffi::OsString;

/// The plugin itself sees to `-start-after` and `-stop-before`, which do not run the pass that they name.
const TRANSLATED: [&str; 5] = ["run-pass", "start-before", "stop-after", "print-before", "print-after"];

pub fn translate(args: Vec<OsString>, options: &Options) -> Vec<OsString> {
    let (mut translated, mut args) = (Vec::new(), args.into_iter());
    while let Some(arg) = args.next() {
        let text =
            arg.to_str().filter(|text| text.starts_with('-')).unwrap_or_default().trim_start_matches('-');
        let (option, value) =
            text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value.into())));
        if TRANSLATED.contains(&option)
            && let Some(value) = value.or_else(|| args.next())
        {
            translated
                .extend(rewrite(option, &value.to_string_lossy(), options).into_iter().map(OsString::from));
        } else {
            translated.push(arg);
        }
    }
    translated
}

fn rewrite(option: &str, passes: &str, options: &Options) -> Vec<String> {
    let stages = || targets::stages().filter(|stage| options.enables(stage));
    let pairs = || stages().filter_map(|stage| Some((stage.replaces()?, stage)));
    let replaced = |name: &str| pairs().find(|&(theirs, ours)| name == theirs || name == ours.name);
    // A combiner is exchanged only after llc has decided where its pipeline starts and stops.
    if matches!(option, "start-before" | "stop-after")
        && let Some((theirs, ours)) = replaced(passes)
        && ours.needs_global_isel()
    {
        return vec![format!("-{option}={theirs}")];
    }
    if let ("start-before", Some((theirs, _))) = (option, replaced(passes)) {
        return vec![format!("-start-after={theirs}"), "-bitopt-start-with-stage".into()];
    }
    let names: Vec<_> =
        passes.split(',').map(|name| replaced(name).map_or(name, |(_, ours)| ours.name)).collect();
    vec![format!("-{option}={}", names.join(","))]
}
