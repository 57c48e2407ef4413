//! The user's statement, or a skeleton of one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};

use perfectplay_problem::ReadRange;
use perfectplay_problem::text::Decimal;

use super::job::{PackageFormat, refusal};
use super::plan::{Plan, Validation};
use crate::files::text_of;
use crate::generate::Stop;

pub(super) struct Statement {
    /// In the package.
    pub(super) path: String,
    pub(super) content: Vec<u8>,
    /// The pictures that it shows, each with its path in the package.
    pub(super) pictures: Vec<(String, Vec<u8>)>,
}

fn path_in(format: PackageFormat, extension: &str) -> String {
    let stem = if format == PackageFormat::Cms { "statement" } else { "problem.en" };
    format!("{}/{stem}.{extension}", format.statement_folder())
}

impl Statement {
    pub(super) fn read(path: &Path, format: PackageFormat) -> Result<Self, Stop> {
        let refusal = |cause| refusal(format!("--statement {}: {cause}", text_of(path)));
        let allowed: &[&str] = match format {
            PackageFormat::Kattis => &["tex", "md", "pdf"],
            PackageFormat::KattisLegacy => &["tex"],
            PackageFormat::Cms => &["pdf"],
        };
        let extension = text_of(path.extension().unwrap_or_default()).to_lowercase();
        if !allowed.contains(&&extension[..]) {
            return Err(refusal(format!("this format takes a .{} file", allowed.join(" or ."))));
        }
        let content = fs::read(path).map_err(|error| refusal(error.to_string()))?;
        let text = if extension == "pdf" { "".into() } else { String::from_utf8_lossy(&content) };
        let mut pictures = Vec::new();
        for (name, picture) in pictures_in(&text, path.parent().unwrap_or(path)) {
            if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(refusal(format!(
                    "the picture {name} must lie in the statement's folder, or below it"
                )));
            }
            pictures.push((format!("{}/{name}", format.statement_folder()), picture));
        }
        Ok(Self { path: path_in(format, &extension), content, pictures })
    }

    /// The title in its `\problemname`, if that is plain text.
    pub(super) fn title(&self) -> Option<&str> {
        let mut lines = str::from_utf8(&self.content).ok()?.lines();
        let (_, rest) = lines.find_map(|line| {
            line.split_once("\\problemname{").filter(|(before, _)| !before.contains('%'))
        })?;
        let title = rest.split_once('}')?.0.trim();
        (!title.is_empty() && !title.contains(['\\', '$', '{'])).then_some(title)
    }

    pub(super) fn skeleton(plan: &Plan, format: PackageFormat) -> Self {
        let ranges = plan.checked.bounds.ranges().map(|ReadRange { call, noun, low, high }| {
            let (call, low, high) = (escaped(call), number(*low), number(*high));
            format!("\\texttt{{{call}}}: each {noun} is from ${low}$ to ${high}$.")
        });
        let output = match plan.validation {
            Validation::Default => "Output}\n\nTODO: Describe the output.".to_owned(),
            Validation::Tolerance(digits) => format!(
                "Output}}\n\nTODO: Describe the output. A number is right if its absolute or relative error is at most $10^{{-{digits}}}$."
            ),
            Validation::Checker => {
                "Output}\n\nTODO: Describe the output, and say which outputs are right.".to_owned()
            }
            Validation::Interactor => {
                "Interaction}\n\nTODO: Describe the dialogue. Flush the output after each line."
                    .to_owned()
            }
        };
        let mut text = format!(
            "TODO: Describe the game. Both players play perfectly.\n\n\\section*{{Input}}\n\n\
             TODO: Describe the input, and give these values their names.\n{}\n\\section*{{{output}\n",
            list(ranges)
        );
        if plan.checked.is_scored() {
            let subtasks = (1..).zip(&plan.checked.subtasks).map(|(number, subtask)| {
                format!("Group {number} ({} points): {}", subtask.points, escaped(&subtask.name))
            });
            text += &format!(
                "\n\\section*{{Scoring}}\n\nA group gives its points if all its tests are passed.\n{}",
                list(subtasks)
            );
        }
        let title = escaped(plan.title);
        let text = match format {
            PackageFormat::Cms => format!(
                "\\documentclass{{article}}\n\\begin{{document}}\n\\section*{{{title}}}\n\n{text}\\end{{document}}\n"
            ),
            _ => format!("\\problemname{{{title}}}\n\n{text}"),
        };
        Self { path: path_in(format, "tex"), content: text.into_bytes(), pictures: Vec::new() }
    }
}

/// The pictures that `text` names in the way of TeX or Markdown, by their paths from `folder`. TeX lets a
/// name go without its extension, and without a folder that `\graphicspath` lists.
fn pictures_in(text: &str, folder: &Path) -> BTreeMap<String, Vec<u8>> {
    const EXTENSIONS: [&str; 5] = [".png", ".jpg", ".jpeg", ".pdf", ".svg"];
    let of_tex = text.split(['{', '}']).filter(|name| !name.contains('\n'));
    let in_brackets = text.split(['(', ')', '"', '\'']).skip(1).filter(|name| !name.contains('\n'));
    let references =
        text.lines().filter_map(|line| line.split_once("]:")?.1.split_whitespace().next());
    let names = of_tex.chain(in_brackets.filter(|name| name.contains('.'))).chain(references);
    let names = BTreeSet::from_iter(names.map(|name| name.trim().trim_start_matches("./")));
    let folders = names.iter().copied().filter(|name| name.ends_with('/')).chain([""]);
    let stems = folders.flat_map(|inner| names.iter().map(move |name| format!("{inner}{name}")));
    let files = stems
        .flat_map(|stem| [""].iter().chain(&EXTENSIONS).map(move |end| format!("{stem}{end}")));
    let pictures =
        files.filter(|file| EXTENSIONS.iter().any(|end| file.to_lowercase().ends_with(end)));
    pictures.filter_map(|file| Some((file.clone(), fs::read(folder.join(file)).ok()?))).collect()
}

/// TeX refuses a list with no item.
fn list(items: impl Iterator<Item = String>) -> String {
    let items = String::from_iter(items.map(|item| format!("  \\item {item}\n")));
    if items.is_empty() {
        items
    } else {
        format!("\n\\begin{{itemize}}\n{items}\\end{{itemize}}\n")
    }
}

/// As in `2 \cdot 10^{5}`, if it is that round.
fn number(number: Decimal) -> String {
    let text = format!("{number:#}");
    let factor = text.trim_end_matches('0');
    match (factor, text.len() - factor.len()) {
        (_, ..5) => text,
        ("1" | "-1", zeros) => format!("{factor}0^{{{zeros}}}"),
        (_, zeros) => format!("{factor} \\cdot 10^{{{zeros}}}"),
    }
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
