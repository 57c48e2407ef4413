//! The results of `check`, `grade` and `stress`: as text, as records, as JUnit XML and as a page.

mod excerpt;
mod failure;
mod gradebook;
mod handout;
mod html;
mod junit;
mod records;
mod results;
mod setup;
mod stress;
mod text;

use std::io::{self, Write};

pub(crate) use self::excerpt::{EXCERPT_BYTES, excerpt};
pub(crate) use self::failure::FailingInput;
pub use self::records::ReportRecord;
pub use self::results::Report;
pub(crate) use self::results::{AuthorResults, Declaration, Graded, Preview};
pub(crate) use self::setup::Setup;
pub(crate) use self::stress::PassedInputs;
pub use self::stress::StressReport;

impl Report {
    /// Writes it for a terminal. `is_verbose` lists the tests that pass too.
    pub fn write_text(&self, out: &mut impl Write, is_verbose: bool) -> io::Result<()> {
        text::write(self, out, is_verbose)
    }

    /// Its content for JSON Lines and CSV.
    pub fn records(&self) -> impl Iterator<Item = ReportRecord<'_>> {
        records::records(self)
    }

    /// It as JUnit XML, for CI systems.
    pub fn to_junit(&self) -> String {
        junit::render(self)
    }

    /// It as one self-contained page.
    pub fn to_html(&self) -> String {
        html::render(self)
    }

    /// For each submission, its name and a page with nothing of the others. Unless it
    /// `shows_tests`, the page has only the verdict of each test that is no sample.
    pub fn own_pages(&self, shows_tests: bool) -> impl Iterator<Item = (&str, String)> {
        self.graded().map(move |(author, graded)| {
            (&graded.name[..], html::render_handout(&self.handout(author, graded, shows_tests)))
        })
    }

    /// The headings of a table, and then a row for each submission.
    pub fn gradebook(&self) -> Vec<Vec<String>> {
        gradebook::rows(self)
    }

    /// Whether a table with these `headings` is such a gradebook, with no column added.
    pub fn is_gradebook<'a>(headings: impl Iterator<Item = &'a str>) -> bool {
        gradebook::has_our_headings(headings)
    }
}
