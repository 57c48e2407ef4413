//! The table of languages: the built-in one, with a user's changes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use perfectplay_problem::text::{decoded, printable, quoted};
use serde::Deserialize;

use crate::JudgeError;
use crate::files::text_of;
use crate::run::locate;

/// The names that stand for something in a command, if they are in braces.
const PLACEHOLDERS: [&str; 6] = ["source", "sources", "program", "folder", "class", "heap"];

/// How the source files of each language are compiled and run.
pub struct Languages(BTreeMap<String, Arc<Language>>);

#[derive(Clone)]
pub(crate) struct Language {
    pub(crate) name: String,
    /// In lower case, without the point.
    pub(super) extensions: Vec<String>,
    /// Empty if there is nothing to compile.
    pub(super) compile: Vec<String>,
    pub(super) run: Vec<String>,
    pub(super) time_factor: f64,
    /// A source that must compile, or else the compiler is at fault.
    pub(super) probe: Option<String>,
}

/// One section of a file. The names are stored data.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    extensions: Option<Vec<String>>,
    compile: Option<String>,
    run: Option<String>,
    time_factor: Option<f64>,
    probe: Option<String>,
}

impl Languages {
    /// The built-in table, changed and extended by the file at `changes`.
    pub fn load(changes: Option<&Path>) -> Result<Self, JudgeError> {
        let mut languages = Self(BTreeMap::new());
        languages.apply(include_str!("languages.toml")).expect("the built-in table is valid");
        if let Some(path) = changes {
            let text = fs::File::open(path).and_then(|file| io::read_to_string(decoded(file)));
            let applied = text.map_err(|error| error.to_string());
            applied.and_then(|text| languages.apply(&text)).map_err(|cause| {
                JudgeError::Usage(
                    printable(&format!("--languages {}: {cause}", text_of(path))).into(),
                )
            })?;
        }
        Ok(languages)
    }

    /// The same as a judge has them: with one time limit for all, and if it `uses_pypy` and we have
    /// that, with PyPy in place of CPython.
    pub fn as_on_a_judge(mut self, uses_pypy: bool) -> Self {
        let uses_pypy = uses_pypy && locate("pypy3").is_ok();
        for Language { time_factor, compile, run, .. } in self.0.values_mut().map(Arc::make_mut) {
            *time_factor = 1.0;
            for program in [compile, run].into_iter().filter_map(|words| words.first_mut()) {
                if uses_pypy && program == "python3" {
                    "pypy3".clone_into(program);
                }
            }
        }
        self
    }

    /// The language of a file, by its extension.
    pub(crate) fn of(&self, file_name: &str) -> Option<&Arc<Language>> {
        let extension = extension_of(file_name);
        self.0.values().find(|language| language.extensions.contains(&extension))
    }

    fn apply(&mut self, text: &str) -> Result<(), String> {
        let sections: BTreeMap<String, Section> = toml::from_str(text).map_err(|error| {
            let before = &text[..error.span().map_or(0, |span| span.start)];
            format!("line {}: {}", before.split('\n').count(), error.message())
        })?;
        let mut claimed = BTreeMap::new();
        for (name, section) in sections {
            let claims_extensions = section.extensions.is_some();
            let old = self.0.remove(&name).map(Arc::unwrap_or_clone);
            let language =
                section.applied_to(&name, old).map_err(|cause| format!("[{name}]: {cause}"))?;
            for extension in language.extensions.iter().filter(|_| claims_extensions) {
                if let Some(other) = claimed.insert(extension.clone(), name.clone())
                    && other != name
                {
                    return Err(format!(
                        "[{other}] and [{name}] both have the extension {extension}"
                    ));
                }
                for other in self.0.values_mut() {
                    Arc::make_mut(other).extensions.retain(|theirs| theirs != extension);
                }
            }
            self.0.insert(name, Arc::new(language));
        }
        Ok(())
    }
}

impl Section {
    fn applied_to(self, name: &str, old: Option<Language>) -> Result<Language, String> {
        if old.is_none() && self.extensions.is_none() {
            return Err("a new language needs `extensions`; the built-in ones are c, cpp, rust, \
                        java, python and javascript"
                .to_owned());
        }
        let mut language = old.unwrap_or_else(|| Language {
            name: name.to_owned(),
            extensions: Vec::new(),
            compile: Vec::new(),
            run: Vec::new(),
            time_factor: 1.0,
            probe: None,
        });
        if let Some(extensions) = self.extensions {
            let plain = |extension: &String| extension.trim_start_matches('.').to_lowercase();
            language.extensions = extensions.iter().map(plain).collect();
        }
        if let Some(command) = self.compile {
            language.compile = words_of(&command)?;
        }
        if let Some(command) = self.run {
            language.run = words_of(&command)?;
        }
        language.time_factor = self.time_factor.unwrap_or(language.time_factor);
        language.probe = self.probe.or(language.probe);
        if language.run.is_empty() {
            return Err("`run` needs a command".to_owned());
        }
        if !(0.01..=100.0).contains(&language.time_factor) {
            return Err("`time_factor` must be from 0.01 to 100".to_owned());
        }
        Ok(language)
    }
}

/// A mistyped placeholder would fail every submission, so it is refused here.
fn words_of(command: &str) -> Result<Vec<String>, String> {
    let after_braces = command.match_indices('{').filter(|&(at, _)| !command[..at].ends_with('$'));
    for (at, _) in after_braces {
        if let Some((name, _)) = command[at + 1..].split_once('}')
            && !name.is_empty()
            && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
            && !PLACEHOLDERS.contains(&name)
        {
            let known = PLACEHOLDERS.map(|name| format!("{{{name}}}")).join(", ");
            return Err(format!("{{{name}}} stands for nothing; there are {known}"));
        }
    }
    shlex::split(command).ok_or_else(|| format!("a quote is not closed in {}", quoted(command)))
}

/// In lower case, and empty if there is none.
pub(super) fn extension_of(file_name: &str) -> String {
    match text_of(Path::new(file_name).extension().unwrap_or_default()) {
        // To compilers, this one alone means another language in upper case.
        extension if extension == "C" => "cc".to_owned(),
        extension => extension.to_lowercase(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(text: &str) -> Result<Languages, String> {
        let mut languages = Languages::load(None).unwrap();
        languages.apply(text).map(|()| languages)
    }

    #[test]
    fn a_section_changes_only_its_keys_and_takes_its_extensions_from_others() {
        let text = "[cpp]\ntime_factor = 2\n[pypy]\nextensions = ['.PY']\nrun = 'pypy3 {source}'";
        let languages = changed(text).unwrap();
        let cpp = languages.of("a.CC").unwrap();
        assert_eq!((cpp.time_factor, &cpp.compile[0][..]), (2.0, "g++"));
        assert_eq!(languages.of("a.py").unwrap().name, "pypy");
        assert!(languages.of("py").is_none());
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        for (text, said) in [
            ("[c]\nrun = 'x'\ncompiler = 'y'", "line 3: unknown field `compiler`"),
            ("[c]\nrun = x", "line 2: "),
            ("[go]\nrun = 'x'", "[go]: a new language needs `extensions`"),
            ("[go]\nextensions = ['go']", "[go]: `run` needs a command"),
            ("[c]\nrun = '{exe}'", "[c]: {exe} stands for nothing"),
            ("[c]\nrun = '\"a'", "[c]: a quote is not closed"),
            ("[c]\ntime_factor = nan", "[c]: `time_factor` must be"),
            ("[c]\nextensions = ['x']\n[cpp]\nextensions = ['x']", "[c] and [cpp] both have"),
        ] {
            let error = changed(text).err().unwrap();
            assert!(error.starts_with(said), "{error}");
        }
    }
}
