//! Why rules cannot be loaded, or stop while they run.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use perfectplay_search::Stop;

use crate::{Source, Span};

/// The result of anything that runs or loads rules.
pub type Fallible<T> = Result<T, Fault>;

/// A mistake in the rules, or a limit that they have passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Facts>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Facts {
    kind: FaultKind,
    message: String,
    span: Option<Span>,
    context: Option<String>,
    help: Option<String>,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The rules are wrong, or use what the language lacks.
    Mistake,
    /// An `assert` of the rules failed.
    Assertion,
    /// A fixed limit of the language was passed.
    Limit,
    /// The allowance or the search has stopped the work.
    Stopped(Stop),
}

impl FaultKind {
    /// Whether the rules may be sound, and only too demanding.
    pub fn is_limit(self) -> bool {
        !matches!(
            self,
            Self::Mistake
                | Self::Assertion
                | Self::Stopped(Stop::Repeat | Stop::Overflow | Stop::NoValue(_))
        )
    }
}

impl From<Stop> for Fault {
    #[cold]
    fn from(stop: Stop) -> Self {
        Self::of_kind(FaultKind::Stopped(stop), stop.to_string())
    }
}

impl Fault {
    /// A fault with no place yet.
    #[cold]
    pub fn of_kind(kind: FaultKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Facts { kind, message, span: None, context: None, help: None }))
    }

    /// A mistake in the rules.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(FaultKind::Mistake, message)
    }

    /// A fixed limit on size.
    pub fn limit(message: impl Into<String>) -> Self {
        Self::of_kind(FaultKind::Limit, message)
    }

    /// Gives it a place, unless it has one.
    #[must_use]
    pub fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        self.0.span = self.0.span.or(span.into());
        self
    }

    /// Says what was being computed, as in `in moves(3)`, unless that has been said.
    #[must_use]
    pub fn during(mut self, context: impl Into<String>) -> Self {
        self.0.context.get_or_insert_with(|| context.into());
        self
    }

    /// Says what to write instead.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds to what [`Fault::help`] has said.
    pub(crate) fn more_help(mut self, more: &str) -> Self {
        self.0.help =
            Some(self.0.help.take().map_or(more.to_owned(), |help| format!("{help}; {more}")));
        self
    }

    /// Makes a failed `assert` a mistake in the rules, so that no input or program is blamed for it.
    #[must_use]
    pub(crate) fn into_mistake(mut self) -> Self {
        if self.0.kind == FaultKind::Assertion {
            self.0.kind = FaultKind::Mistake;
        }
        self
    }

    /// The kind of fault.
    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where in the rules it is.
    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    /// All of it on one line of bounded length, for rows and replies.
    pub fn on_one_line(&self, source: &Source) -> String {
        let Facts { message, span, context, help, .. } = &*self.0;
        let (name, message) = (shown(source.name(), 200), shown(message, 600));
        let mut line = match *span {
            Some(span) => {
                let ((line, column), excerpt) = (source.place(span), shown(source.quote(span), 80));
                format!("{name}:{line}:{column}: `{excerpt}`: {message}")
            }
            None => format!("{name}: {message}"),
        };
        if let Some(context) = context {
            line += &format!(" ({})", shown(context, 400));
        }
        if let Some(help) = help {
            line += &format!("; help: {}", shown(help, 300));
        }
        line
    }

    /// All of it as compilers draw their errors, from `error:` on.
    pub fn drawn(&self, source: &Source) -> String {
        let Facts { message, span, context, help, .. } = &*self.0;
        let (name, message) = (shown(source.name(), 200), shown(message, 600));
        let title = if span.is_some() { message } else { format!("{name}: {message}") };
        // The renderer replaces only ASCII's control characters. These have as many bytes as `¿`.
        let text = source.text().as_str().replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "¿");
        let mut group = Group::with_title(Level::ERROR.primary_title(title));
        if let Some(span) = *span {
            let start = span.range().start;
            let marked = AnnotationKind::Primary.span(start..start + source.excerpt(span).len());
            let snippet = Snippet::source(&text).path(name);
            group = group.element(snippet.annotation(marked));
        }
        for (level, text) in [(Level::NOTE, context), (Level::HELP, help)] {
            if let Some(text) = text {
                group = group.element(level.message(shown(text, 600)));
            }
        }
        Renderer::plain().render(&[group])
    }
}

/// The start of `text`, with an ellipsis if there is more.
pub fn cut(text: &str, most_bytes: usize) -> String {
    if text.len() <= most_bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(most_bytes)])
}

/// As [`cut`], with escapes for the characters that would end the line or command a terminal.
fn shown(text: &str, most_bytes: usize) -> String {
    let mut escaped = String::new();
    for c in cut(text, most_bytes).chars() {
        if c.is_control() { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    cut(&escaped, most_bytes)
}

/// As in `1 value` and `2 values`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The one of `names` that `wrong` is most likely a slip for.
pub(crate) fn nearest<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // The distance takes quadratic time.
    const LONGEST: usize = 40;
    if wrong.len() > LONGEST {
        return None;
    }
    let lower = wrong.to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&lower, &name.to_lowercase());
    let most = wrong.len() / 3;
    let alike = names.filter(|name| name.len().abs_diff(wrong.len()) <= most);
    let (distance, name) = alike.map(|name| (distance(name), name)).min()?;
    (distance <= most).then_some(name)
}
