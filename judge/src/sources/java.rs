//! Finds the names that Java insists on, which a file loses when it is named after its author.

/// What the top level of a source declares.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct JavaDeclarations {
    pub(super) classes: Vec<String>,
    /// The file must have this name.
    pub(super) file_stem: Option<String>,
    /// The class that has `main`, with its package.
    pub(super) main_class: Option<String>,
}

pub(super) fn declared_in(source: &str) -> JavaDeclarations {
    let (mut declared, mut package) = (JavaDeclarations::default(), String::new());
    // The name of the class that each open brace belongs to, or nothing for any other block.
    let (mut blocks, mut next_class) = (Vec::<Option<&str>>::new(), None);
    let (tokens, mut is_public) = (tokens_of(source), false);
    let (mut mains, mut is_compact) = (Vec::new(), false);
    for (index, &token) in tokens.iter().enumerate() {
        let follows_point = index > 0 && tokens[index - 1] == ".";
        match (token, &tokens[index + 1..]) {
            ("{", _) => blocks.push(next_class.take()),
            ("}", _) => drop(blocks.pop()),
            ("package", rest) if blocks.is_empty() => {
                package = rest.iter().copied().take_while(|&part| part != ";").collect();
                package.push('.');
            }
            ("public", _) if blocks.is_empty() => is_public = true,
            ("class" | "interface" | "enum" | "record", &[name, ..])
                if !follows_point && name.starts_with(is_in_a_name) =>
            {
                next_class = Some(name);
                if blocks.is_empty() {
                    declared.classes.push(name.to_owned());
                    if std::mem::take(&mut is_public) {
                        declared.file_stem = Some(name.to_owned());
                    }
                }
            }
            ("void", ["main", "(", rest @ ..])
                if takes_strings(rest) || rest.first() == Some(&")") =>
            {
                is_compact |= blocks.is_empty();
                let classes = blocks.iter().copied().collect::<Option<Vec<_>>>();
                mains.extend(classes.map(|classes| (classes.join("$"), takes_strings(rest))));
            }
            _ => {}
        }
    }
    if is_compact {
        // Since Java 25, a file with methods at its top is a class of the file's name.
        let name =
            if declared.classes.iter().any(|class| class == "Main") { "Main_" } else { "Main" };
        (declared.file_stem, declared.main_class) = (Some(name.to_owned()), Some(name.to_owned()));
    } else {
        let rank = |(class, takes_strings): &&(String, bool)| {
            (!takes_strings, declared.file_stem.as_ref() != Some(class))
        };
        declared.main_class =
            mains.iter().min_by_key(rank).map(|(class, _)| format!("{package}{class}"));
    }
    declared
}

/// Whether the parameters that start here are those of the `main` that every Java calls.
fn takes_strings(tokens: &[&str]) -> bool {
    let parameters = tokens.split(|&token| token == ")").next().unwrap_or_default();
    parameters.contains(&"String") && !parameters.contains(&",")
}

fn is_in_a_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// Names and single signs, without comments and literals.
pub(super) fn tokens_of(mut source: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        if let Some((start, end)) = SKIPPED.iter().find(|(start, _)| source.starts_with(start)) {
            source = after(&source[start.len()..], end, first != '/');
            continue;
        }
        let name_len = source.find(|c| !is_in_a_name(c)).unwrap_or(source.len());
        let (token, rest) = source.split_at(name_len.max(first.len_utf8()));
        if !first.is_whitespace() {
            tokens.push(token);
        }
        source = rest;
    }
    tokens
}

/// What follows the first `end` in `text`.
fn after<'a>(text: &'a str, end: &str, has_escapes: bool) -> &'a str {
    let mut chars = text.chars();
    while !chars.as_str().starts_with(end) {
        match chars.next() {
            Some('\\') if has_escapes => drop(chars.next()),
            Some(_) => {}
            None => return "",
        }
    }
    &chars.as_str()[end.len()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_and_the_main_one_are_found_past_comments_and_strings() {
        for (source, public, main) in [
            ("public class A { public static void main(String[] a) {} }", Some("A"), Some("A")),
            ("package x.y; class A {} class B { void main(String[] a) {} }", None, Some("x.y.B")),
            (
                "// public class X {\n/* } */ class A { char c = '{'; String s = \"\\\"{\"; }\n\
                 public final class B<T> { Object o = A.class; static void main(String... a) {} }",
                Some("B"),
                Some("B"),
            ),
            (
                "class A { void main(String[] a) {} } public class B { void main(String[] a) {} }",
                Some("B"),
                Some("B"),
            ),
            ("class A { public static class B { void main(String[] a) {} } }", None, Some("A$B")),
            (
                "public class A { void main(int n) {} } class B { void main(String a[]) {} }",
                Some("A"),
                Some("B"),
            ),
            ("class A { void main() {} } class B { void main(String[] a) {} }", None, Some("B")),
            ("class A {} public class B { void main() {} }", Some("B"), Some("B")),
            ("public record P(int x) {} void main() {}", Some("Main"), Some("Main")),
            ("public class A { \"", Some("A"), None),
        ] {
            let JavaDeclarations { file_stem, main_class, .. } = declared_in(source);
            assert_eq!((file_stem.as_deref(), main_class.as_deref()), (public, main), "{source}");
        }
    }
}
