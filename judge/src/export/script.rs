//! Makes each validator one Python script, since DOMjudge flattens folders and CMS takes one file.

use strum::IntoStaticStr;

/// The name and the text of each file of the Python module.
macro_rules! module_files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../python/", $name, ".py")))),*]
    };
}

const MODULE: &[(&str, &str)] = module_files!(
    "__init__" "__main__" "_cases" "_dialogue" "_errors" "_faults" "_forms" "_game" "_graphs"
    "_heaps" "_input" "_judging" "_launch" "_limits" "_memo" "_misspelt" "_moves" "_older" "_output" "_play"
    "_positions" "_questions" "_record" "_retrograde" "_roles" "_rules" "_running" "_search"
    "_shared" "_stochastic" "_turns" "_validators" "_value" "_words"
);

/// A rules file, with a name that shows nothing of the user's folders.
pub(super) struct RulesFile<'a> {
    pub(super) name: String,
    pub(super) text: &'a str,
}

/// The job of a validator, as the module's `_validators.main` knows it.
#[derive(Clone, Copy, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Role {
    Input,
    /// Judging outputs, or playing, in the protocol of that judge.
    Kattis,
    Cms,
}

impl Role {
    pub(super) fn title(self) -> &'static str {
        if self == Self::Input { "input validator" } else { "output validator" }
    }
}

impl RulesFile<'_> {
    pub(super) fn validator(&self, role: Role) -> String {
        let modules = String::from_iter(MODULE.iter().map(|&(name, text)| {
            let name = format!("perfectplay.{name}").replace(".__init__", "");
            format!("{}: {},\n", quoted(&name), long_string(text))
        }));
        let (role, name) = (quoted(role.into()), quoted(&self.name));
        let rules = long_string(self.text.trim_start_matches('\u{feff}'));
        let values = format!(
            "ROLE = {role}\nRULES_NAME = {name}\nRULES = {rules}\n\nMODULES = {{\n{modules}}}"
        );
        include_str!("validator.py").replace("ROLE = RULES_NAME = RULES = MODULES = None", &values)
    }
}

/// CMS has no tolerance of its own.
pub(super) fn tolerant_checker(digits: usize) -> String {
    include_str!("tolerant_checker.py")
        .replace("TOLERANCE = None", &format!("TOLERANCE = 1e-{digits}"))
}

/// A string on one line, as both Python and YAML read it.
pub(super) fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}

/// A Python string that keeps the lines of `text` readable.
fn long_string(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\\', r"\\").replace("'''", r"\'\'\'");
    format!("'''\\\n{}\n'''", text.trim_end_matches('\n'))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;

    use super::MODULE;
    use crate::files::text_of;

    #[test]
    fn no_file_of_the_module_is_left_out() {
        let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/python")).unwrap();
        let names = files.map(|file| text_of(file.unwrap().file_name()));
        assert_eq!(
            BTreeSet::from_iter(names.filter(|name| name.ends_with(".py"))),
            MODULE.iter().map(|(name, _)| format!("{name}.py")).collect()
        );
    }
}
