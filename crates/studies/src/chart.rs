//! Plots as SVG text.

use std::fmt::Write;

use crownshy_base::maths::{log10, powf};
use glam::DVec2;

const PANEL: DVec2 = DVec2::new(250.0, 200.0);
/// The corners of a panel's plotting area: that of the least values, and that of the greatest.
const AREA: [DVec2; 2] = [DVec2::new(46.0, 160.0), DVec2::new(236.0, 28.0)];
pub(super) const GREEN: &str = "#2e7d32";
pub(super) const RUST: &str = "#c2500f";
pub(super) const GREY: &str = "#999";

/// Okabe and Ito's colours, which people with any colour vision can tell apart.
pub const SERIES: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"];

pub(super) enum Mark {
    Line(Vec<DVec2>, &'static str),
    Dots(Vec<DVec2>, &'static str),
    /// The two ends of an interval.
    Whisker([DVec2; 2], &'static str),
}

#[derive(Default)]
pub(super) struct Panel {
    pub title: String,
    pub x_label: String,
    /// The names of 0, 1, 2 and so on, where x is no quantity.
    pub x_names: Vec<String>,
    pub marks: Vec<Mark>,
}

pub fn escaped(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The end of a text, which is what tells paths apart, escaped.
fn tail(text: &str, most_letters: usize) -> String {
    let cut = text.chars().count().saturating_sub(most_letters.max(2));
    format!("{}{}", if cut > 0 { "…" } else { "" }, escaped(&text.chars().skip(cut).collect::<String>()))
}

/// Round values that span `low` to `high`, and the decimals that they need.
pub fn ticks(low: f64, high: f64) -> (Vec<f64>, usize) {
    let (low, high) =
        if high - low > 1e-9 * high.abs() { (low, high) } else { (low, low + low.abs().max(1.0)) };
    let rough = (high - low) / 5.0;
    let power = powf(10_f64, log10(rough).floor());
    let step = power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0);
    let steps = (low / step).floor() as i64..=(high / step).ceil() as i64;
    (steps.map(|count| count as f64 * step).collect(), (-log10(step).floor()).max(0.0) as usize)
}

impl Mark {
    fn points(&self) -> &[DVec2] {
        match self {
            Self::Line(points, _) | Self::Dots(points, _) => points,
            Self::Whisker(ends, _) => ends,
        }
    }
}

impl Panel {
    fn write(&self, svg: &mut String) -> std::fmt::Result {
        let points = || self.marks.iter().flat_map(Mark::points).copied();
        let (low, high) = (
            points().reduce(DVec2::min).unwrap_or_default(),
            points().reduce(DVec2::max).unwrap_or_default(),
        );
        let ((xs, x_decimals), (ys, y_decimals)) = (ticks(low.x, high.x), ticks(low.y, high.y));
        let (xs, margin) = if self.x_names.is_empty() {
            (xs, 0.0)
        } else {
            ((0..self.x_names.len()).map(|place| place as f64).collect(), 0.5)
        };
        let (low, high) =
            (DVec2::new(xs[0] - margin, ys[0]), DVec2::new(xs[xs.len() - 1] + margin, ys[ys.len() - 1]));
        let place = |point: DVec2| AREA[0] + (point - low) / (high - low) * (AREA[1] - AREA[0]);
        let ([left, bottom], [right, top]) = (AREA[0].to_array(), AREA[1].to_array());
        for value in xs {
            let x = place(low.with_x(value)).x;
            write!(svg, r##"<path d="M{x:.1} {top}V{bottom}" stroke="#e4e4e4"/>"##)?;
            let label = self
                .x_names
                .get(value as usize)
                .map_or(format!("{value:.x_decimals$}"), |name| tail(name, 34 / self.x_names.len()));
            write!(svg, r#"<text x="{x:.1}" y="{}">{label}</text>"#, bottom + 14.0)?;
        }
        for value in ys {
            let y = place(low.with_y(value)).y;
            write!(svg, r##"<path d="M{left} {y:.1}H{right}" stroke="#e4e4e4"/>"##)?;
            write!(
                svg,
                r#"<text x="{}" y="{:.1}" text-anchor="end">{value:.y_decimals$}</text>"#,
                left - 4.0,
                y + 4.0
            )?;
        }
        let middle = left.midpoint(right);
        write!(svg, r#"<text x="{middle}" y="18" font-weight="bold">{}</text>"#, escaped(&self.title))?;
        write!(svg, r#"<text x="{middle}" y="{}">{}</text>"#, bottom + 29.0, tail(&self.x_label, 38))?;
        for mark in &self.marks {
            let placed = mark.points().iter().map(|&point| place(point));
            let (path, colour, width): (String, _, _) = match mark {
                Mark::Line(_, colour) | Mark::Whisker(_, colour) => (
                    placed.fold("M".to_owned(), |path, at| path + &format!(" {:.1},{:.1}", at.x, at.y)),
                    colour,
                    1.6,
                ),
                Mark::Dots(_, colour) => {
                    (placed.map(|at| format!("M{:.1},{:.1}h.01", at.x, at.y)).collect(), colour, 5.0)
                }
            };
            write!(
                svg,
                r#"<path d="{path}" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" fill="none"/>"#
            )?;
        }
        Ok(())
    }
}

/// The panels in rows, under a caption.
pub(super) fn figure(caption: &str, panels: &[Panel], per_row: usize) -> String {
    const CAPTION_HEIGHT: f64 = 26.0;
    let per_row = per_row.min(panels.len()).max(1);
    let (width, height) =
        (PANEL.x * per_row as f64, CAPTION_HEIGHT + PANEL.y * panels.len().div_ceil(per_row) as f64);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11" text-anchor="middle">
<rect width="{width}" height="{height}" fill="white"/><text x="10" y="17" text-anchor="start">{}</text>
"#,
        escaped(caption)
    );
    for (place, panel) in panels.iter().enumerate() {
        let corner = PANEL * DVec2::new((place % per_row) as f64, (place / per_row) as f64);
        svg += &format!(r#"<g transform="translate({} {})">"#, corner.x, corner.y + CAPTION_HEIGHT);
        // Writing to a string cannot fail.
        let _ = panel.write(&mut svg);
        svg += "</g>\n";
    }
    svg + "</svg>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_span_their_range_in_a_few_steps() {
        for (low, high) in [(0.0, 7.3), (-12.0, 0.004), (381.2, 381.9), (5.0, 5.0), (0.0, 0.0)] {
            let (values, _) = ticks(low, high);
            assert!(
                values[0] <= low && values[values.len() - 1] >= high && (2..=8).contains(&values.len()),
                "{values:?}"
            );
        }
    }
}
