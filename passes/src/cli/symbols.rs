//! The names that the source gives to functions whose symbols are mangled.

use cpp_demangle::{DemangleOptions, Symbol};

fn spell(symbol: &str, options: DemangleOptions) -> Option<String> {
    // Without the prefix, a C function called `f` would be read as the type `float`.
    if !symbol.starts_with("_Z") {
        return None;
    }
    Symbol::new(symbol).ok()?.demangle(&options).ok()
}

/// `video::green(unsigned int)` for `_ZN5video5greenEj`, or `None` if `symbol` is not mangled.
pub fn demangled(symbol: &str) -> Option<String> {
    spell(symbol, DemangleOptions::new().no_return_type())
}

/// The demangled name of `symbol`, or else `symbol` itself.
pub fn readable(symbol: &str) -> String {
    demangled(symbol).unwrap_or_else(|| symbol.into())
}

/// `symbol` without the suffix that ThinLTO gives a static function, which changes with every edit of its file.
pub fn lasting_name(symbol: &str) -> &str {
    symbol.split_once(".llvm.").map_or(symbol, |(name, _)| name)
}

/// Whether `wanted` is the demangled name of `symbol`. Spaces do not count, and it may leave out the outer scopes, the
/// parameters, or the parameters and the arguments of templates.
pub fn is_called(symbol: &str, wanted: &str) -> bool {
    let packed = |name: &str| name.replace(' ', "");
    let bare = spell(symbol, DemangleOptions::new().no_return_type().no_params());
    let plain = bare.as_deref().map(without_template_arguments);
    let whole = spell(symbol, DemangleOptions::new());
    [whole, demangled(symbol), bare, plain].into_iter().flatten().any(|name| {
        packed(&name)
            .strip_suffix(&packed(wanted))
            .is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
    })
}

fn without_template_arguments(name: &str) -> String {
    let (mut plain, mut depth) = (String::new(), 0);
    for character in name.chars() {
        match character {
            '<' if depth > 0 || !plain.trim_end_matches('<').ends_with("operator") => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    plain
}
