//! Time against n, beside the contest's method.

use std::error::Error;
use std::path::Path;

use perfectplay_testkit::inputs::openings;
use plotters::prelude::*;

use crate::race::Bench;
use crate::{heading, row, time};

const STONES: [u32; 13] =
    [5, 10, 15, 20, 25, 30, 35, 45, 1_000, 10_000, 100_000, 300_000, 1_000_000];
const SERIES: [(&str, RGBColor); 3] = [
    ("perfectplay", RGBColor(9, 105, 218)),
    ("perfectplay --method search", RGBColor(130, 140, 150)),
    ("the contest's method, in C++", RGBColor(198, 40, 40)),
];

type Curves = [Vec<(f64, f64)>; SERIES.len()];

pub(crate) fn run(bench: &Bench, plot: Option<&Path>) {
    heading("Time of `n 0`", &[&["n"][..], &SERIES.map(|series| series.0)].concat());
    let mut curves = Curves::default();
    for stones in STONES {
        let work = bench.work(&openings(stones, 1));
        let mut contenders = vec![work.ours("solve")];
        if stones <= 45 {
            contenders.push(work.ours("solve --method search"));
            contenders.extend(bench.peers("double-move").next().map(|peer| work.by(peer)));
        }
        let times = bench.race(&contenders);
        let [direct, search, peer] = [0, 1, 2]
            .map(|index| times.get(index).map_or_else(String::new, |&seconds| time(seconds)));
        row(&[&stones.to_string(), &direct, &search, &peer]);
        curves
            .iter_mut()
            .zip(times)
            .for_each(|(curve, seconds)| curve.push((stones.into(), seconds * 1e3)));
    }
    if let Some(path) = plot {
        // Cargo runs a benchmark in its package's folder, not the user's.
        draw(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path), &curves)
            .expect("the plot can be written");
    }
}

fn draw(path: &Path, curves: &Curves) -> Result<(), Box<dyn Error>> {
    let canvas = SVGBackend::new(path, (760, 420)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let slowest = curves.iter().flatten().map(|point| point.1).fold(0.0, f64::max);
    let mut chart = ChartBuilder::on(&canvas)
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(60)
        .build_cartesian_2d((4.0..1.5e6).log_scale(), (0.3..slowest * 2.0).log_scale())?;
    let whole = |value: &f64| format!("{value:.0}");
    let mut mesh = chart.configure_mesh();
    mesh.light_line_style(TRANSPARENT)
        .label_style(("sans-serif", 16))
        .x_label_formatter(&whole)
        .y_label_formatter(&whole);
    mesh.x_desc("stones, n").y_desc("milliseconds, whole process").draw()?;
    for (curve, (name, colour)) in curves.iter().zip(SERIES).filter(|(curve, _)| !curve.is_empty())
    {
        let line =
            LineSeries::new(curve.iter().copied(), colour.filled().stroke_width(2)).point_size(3);
        chart
            .draw_series(line)?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperMiddle)
        .label_font(("sans-serif", 16))
        .background_style(WHITE)
        .draw()?;
    Ok(canvas.present()?)
}
