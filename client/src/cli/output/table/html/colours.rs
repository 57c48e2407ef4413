//! The colours of values, and the legend that explains them.

use maud::{Markup, Render, html};
use perfectplay_problem::value_table::{Summary, ValueKind};

type Rgb = [u8; 3];

/// Both grow darker all the way, so they can be read without telling hues apart.
const BLUES: [Rgb; 5] =
    [[240, 247, 217], [158, 216, 190], [62, 170, 196], [36, 98, 171], [16, 34, 96]];
const REDS: [Rgb; 3] = [[253, 219, 199], [226, 98, 76], [140, 16, 28]];
const LEVELS: u8 = 100;
/// A legend shows more values than this as a gradient.
const MOST_KEYS: u64 = 8;

/// An index into the palette of the bitmaps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Colour(pub(super) u8);

impl Colour {
    pub(super) const BLANK: Self = Self(2 * LEVELS);
    pub(super) const FAULT: Self = Self(2 * LEVELS + 1);
    pub(super) const LOSING: Self = Self(2 * LEVELS + 2);
    pub(super) const EXCEPTION: Self = Self(2 * LEVELS + 3);

    /// From the lightest at 0 to the darkest at 1.
    pub(super) fn blue(depth: f64) -> Self {
        Self((depth.clamp(0.0, 1.0) * f64::from(LEVELS - 1)).round() as u8)
    }

    fn red(depth: f64) -> Self {
        Self(LEVELS + Self::blue(depth).0)
    }

    pub(super) fn palette() -> Vec<u8> {
        (0..=Self::EXCEPTION.0).flat_map(|index| Self(index).rgb()).collect()
    }

    fn rgb(self) -> Rgb {
        match self {
            Self::BLANK => [255, 255, 255],
            Self::FAULT => [140, 149, 159],
            Self::LOSING => [215, 38, 46],
            Self::EXCEPTION => [255, 159, 28],
            Self(level @ ..LEVELS) => blend(&BLUES, level),
            Self(index) => blend(&REDS, index - LEVELS),
        }
    }

    /// The colour of text that can be read on it.
    pub(super) fn ink(self) -> &'static str {
        let [red, green, blue] = self.rgb().map(u32::from);
        if 3 * red + 6 * green + blue < 1_300 { "#fff" } else { "#1c2128" }
    }

    fn hex(self) -> String {
        let [red, green, blue] = self.rgb();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// Its entry in a legend.
    pub(super) fn key(self, meaning: &str) -> Markup {
        html! { span { span.key style={ "background:" (self) } {} (meaning) } }
    }
}

impl Render for Colour {
    fn render_to(&self, out: &mut String) {
        *out += &self.hex();
    }
}

fn blend(stops: &[Rgb], level: u8) -> Rgb {
    let place = f64::from(level) / f64::from(LEVELS - 1) * (stops.len() - 1) as f64;
    let (below, above) = (stops[place.floor() as usize], stops[place.ceil() as usize]);
    [0, 1, 2].map(|channel| {
        let [below, above] = [below[channel], above[channel]].map(f64::from);
        (below + (above - below) * place.fract()).round() as u8
    })
}

/// The range of the values that a picture shows.
#[derive(Clone, Copy)]
pub(super) struct ColourScale {
    pub(super) kind: ValueKind,
    pub(super) smallest: i64,
    pub(super) largest: i64,
}

impl ColourScale {
    pub(super) fn of(kind: ValueKind, summary: &Summary) -> Self {
        let extremes = [summary.smallest, summary.largest].into_iter().flatten();
        Self::covering(kind, extremes.map(|extreme| extreme.value))
    }

    /// It always includes 0.
    pub(super) fn covering(kind: ValueKind, values: impl Iterator<Item = i64>) -> Self {
        let widen = |(low, high): (i64, i64), value| (low.min(value), high.max(value));
        let (smallest, largest) = values.fold((0, 0), widen);
        Self { kind, smallest, largest }
    }

    /// Where `value` lies, from 0 for the smallest to 1 for the largest.
    pub(super) fn share(self, value: i64) -> f64 {
        let (low, high) = (self.smallest as f64, self.largest as f64);
        (value as f64 - low) / (high - low).max(1.0)
    }

    pub(super) fn colour(self, value: Option<i64>) -> Colour {
        match (self.kind, value) {
            (_, None) => Colour::FAULT,
            (ValueKind::Grundy | ValueKind::Wins, Some(0)) => Colour::LOSING,
            (ValueKind::Outcome, Some(..0)) => Colour::LOSING,
            (ValueKind::Outcome, Some(0)) => Colour::blue(0.75),
            (ValueKind::Wins | ValueKind::Outcome, Some(_)) => Colour::blue(0.1),
            (ValueKind::Conway, Some(value @ ..0)) => Colour::red(-0.9 * value as f64 - 0.9),
            (ValueKind::Conway, Some(value)) => Colour::blue(0.6 * value as f64 - 0.4),
            (ValueKind::Probability, Some(value @ ..50)) => Colour::red(1.0 - value as f64 / 50.0),
            (ValueKind::Probability, Some(value)) => Colour::blue(value as f64 / 50.0 - 1.0),
            (_, Some(value @ ..0)) => Colour::red(value as f64 / self.smallest as f64),
            (_, Some(value)) => Colour::blue(value as f64 / self.largest.max(1) as f64),
        }
    }

    pub(super) fn legend(self) -> Markup {
        let ramp = |low: i64, high: i64| {
            if high.abs_diff(low) < MOST_KEYS {
                let key = |value: i64| self.colour(Some(value)).key(&value.to_string());
                return html! { @for value in low..=high { (key(value)) } };
            }
            let value = |stop: i128| low + ((i128::from(high) - i128::from(low)) * stop / 8) as i64;
            let stops = Vec::from_iter((0..=8).map(|stop| self.colour(Some(value(stop))).hex()));
            let style = format!("background:linear-gradient(90deg,{})", stops.join(","));
            html! { span { (low) span.key.ramp style=(style) {} (high) } }
        };
        let keys = |keys: &[(i64, &str)]| html! { @for &(value, meaning) in keys { (self.colour(Some(value)).key(meaning)) } };
        html! {
            @match self.kind {
                ValueKind::Grundy => {
                    (Colour::LOSING.key("0, losing"))
                    @if self.largest > 0 { (ramp(1, self.largest)) }
                }
                ValueKind::Wins => {
                    (Colour::LOSING.key("losing")) (self.colour(Some(1)).key("winning"))
                }
                ValueKind::Outcome => { (keys(&[(-1, "losing"), (0, "drawn"), (1, "winning")])) }
                ValueKind::Conway => {
                    (keys(&[(2, "player 0 wins"), (1, "who starts wins"), (-1, "who starts loses"), (-2, "player 1 wins")]))
                }
                ValueKind::Probability => { (ramp(0, 49)) (ramp(50, 100)) span { "percent" } }
                ValueKind::Score | ValueKind::Mean => {
                    @if self.smallest < 0 { (ramp(self.smallest, -1)) }
                    (ramp(0, self.largest))
                }
            }
        }
    }
}
