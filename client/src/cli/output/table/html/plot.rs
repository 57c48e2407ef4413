//! The values of a game of one integer, plotted against that integer.

use maud::{Markup, html};
use perfectplay_problem::value_table::{ValueKind, ValueTable};

use super::axes::{Axis, fitting_labels, frame, round_numbers};
use super::bitmap::Bitmap;
use super::colours::{Colour, ColourScale};
use crate::cli::output::table::facts::{name, shown, shown_cell};

const WIDTH: usize = 900;
const HEIGHT: usize = 330;
/// Two outcomes need less room than numbers.
const HEIGHT_OF_WINS: usize = 81;
/// Keeps the dots off the axes.
const MARGIN: usize = 8;
/// More values are drawn as a bitmap, with pixels of this size.
const MOST_DOTS: usize = 1_500;
const PIXEL: usize = 3;

struct Plot<'a> {
    table: &'a ValueTable,
    len: usize,
    scale: ColourScale,
    height: usize,
}

/// Draws the first `len` states.
pub(super) fn draw(table: &ValueTable, len: usize) -> Markup {
    let (height, values, [losing, other]) = match table.kind {
        ValueKind::Grundy => (HEIGHT, "Grundy value", ["losing", "winning"]),
        ValueKind::Wins => (HEIGHT_OF_WINS, "outcome", ["losing", "winning"]),
        ValueKind::Score | ValueKind::Mean => (HEIGHT, "score", ["behind", "level or ahead"]),
        ValueKind::Outcome => (HEIGHT_OF_WINS, "outcome", ["losing", "drawn or winning"]),
        ValueKind::Conway => {
            (2 * HEIGHT_OF_WINS, "value", ["losing for player 0", "winning for player 0"])
        }
        ValueKind::Probability => (HEIGHT, "chance to win", ["below 50%", "50% or more"]),
    };
    let scale = ColourScale::covering(table.kind, (0..len).filter_map(|n| table.cell(n).ok()));
    let (plot, last) = (Plot { table, len, scale, height }, len - 1);
    let sizes = round_numbers(0, last as i64, fitting_labels(WIDTH, last).min(12));
    let ticks = sizes.map(|n| (plot.x(n as usize), n.to_string())).collect();
    let across = Axis { name: name(table, 0).to_owned(), len: WIDTH, ticks };
    let levels = round_numbers(scale.smallest, scale.largest, 10);
    let ticks = levels.map(|value| (plot.y(value), shown(table.kind, value))).collect();
    let down = Axis { name: values.to_owned(), len: height, ticks };
    let has_dots = len <= MOST_DOTS;
    let start = table.period.map(|found| found.preperiod).filter(|n| (1..len).contains(n));
    let content = html! {
        @if has_dots { (plot.dots()) } @else { (plot.density().image(WIDTH, height)) }
        @if let Some(n) = start { line.start x1=(plot.x(n)) x2=(plot.x(n)) y2=(height) {} }
    };
    html! {
        h2 { "Values against size" }
        @if len < table.len() {
            p.caption { "The pictures end at " (last) ". The rest of the table follows the period." }
        }
        p.legend {
            (Colour::LOSING.key(losing))
            (Colour::blue(0.75).key(other))
            @if !has_dots { span { "darker where more states fall" } }
            @if let Some(n) = start { span { span.key.start {} "the period starts at " (n) } }
        }
        (frame("Values against size", &across, &down, &content))
    }
}

impl Plot<'_> {
    fn values(&self) -> impl Iterator<Item = (usize, i64)> {
        self.table.values().take_while(|&(n, _)| n < self.len)
    }

    fn x(&self, n: usize) -> usize {
        MARGIN + n * (WIDTH - 2 * MARGIN) / (self.len - 1).max(1)
    }

    fn y(&self, value: i64) -> usize {
        let share = self.scale.share(value);
        self.height - MARGIN - (share * (self.height - 2 * MARGIN) as f64).round() as usize
    }

    fn dots(&self) -> Markup {
        let table = self.table;
        let radius = (WIDTH as f64 / self.len as f64 / 2.0).clamp(2.0, 4.0);
        html! { @for (n, value) in self.values() {
            @let is_losing = table.kind.is_losing(value);
            @let colour = if is_losing { Colour::LOSING } else { Colour::blue(0.75) };
            circle cx=(self.x(n)) cy=(self.y(value)) r=(format!("{radius:.1}")) fill=(colour) {
                title { (n) ": " (shown_cell(table, n)) }
            }
        } }
    }

    /// Every value is counted, so a rare one still shows.
    fn density(&self) -> Bitmap {
        let mut bitmap = Bitmap::new(WIDTH / PIXEL, self.height / PIXEL);
        let mut counts = vec![(0_u32, false); bitmap.width * bitmap.height];
        for (n, value) in self.values() {
            let (count, has_loss) =
                &mut counts[self.y(value) / PIXEL * bitmap.width + self.x(n) / PIXEL];
            *count += 1;
            *has_loss |= self.table.kind.is_losing(value);
        }
        let most = counts.iter().map(|&(count, _)| count).fold(2, u32::max);
        for (index, &(count, has_loss)) in counts.iter().enumerate() {
            let colour = match (count, has_loss) {
                (0, _) => continue,
                (_, true) => Colour::LOSING,
                _ => Colour::blue(0.5 + 0.5 * f64::from(count).ln() / f64::from(most).ln()),
            };
            bitmap.set(index % bitmap.width, index / bitmap.width, colour);
        }
        bitmap
    }
}
