//! Plots as SVG text.

use crownshy_base::maths::{log10, powf};
use glam::DVec2;

/// The measures of a panel.
struct Sheet {
    size: DVec2,
    /// The corners of the plotting area: that of the least values, and that of the greatest.
    area: [DVec2; 2],
    font: f64,
}

/// One of several in a report.
const SMALL: Sheet = Sheet {
    size: DVec2::new(250.0, 200.0),
    area: [DVec2::new(46.0, 160.0), DVec2::new(236.0, 28.0)],
    font: 11.0,
};
/// One alone, for a handout.
const LARGE: Sheet = Sheet {
    size: DVec2::new(640.0, 408.0),
    area: [DVec2::new(72.0, 340.0), DVec2::new(620.0, 16.0)],
    font: 15.0,
};
const KEY_ROW: f64 = 20.0;
const KEY_LETTERS: usize = 64;
pub(super) const GREEN: &str = "#2e7d32";
pub(super) const RUST: &str = "#c2500f";
pub(super) const GREY: &str = "#999";

/// Okabe and Ito's colours, which people with any colour vision can tell apart.
pub const SERIES: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"];

pub enum Mark {
    Line(Vec<DVec2>, &'static str),
    Dashed(Vec<DVec2>, &'static str),
    Dots(Vec<DVec2>, &'static str),
    /// The two ends of an interval.
    Whisker([DVec2; 2], &'static str),
    /// The outline of a shaded area.
    Band(Vec<DVec2>, &'static str),
}

#[derive(Default)]
pub struct Panel {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    /// The names of 0, 1, 2 and so on, where x is no quantity.
    pub x_names: Vec<String>,
    /// Whether both axes take in 0, and x ends with the marks, as in a season's course.
    pub starts_at_origin: bool,
    pub marks: Vec<Mark>,
}

pub fn escaped(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The end of a text, which is what tells paths apart.
fn tail(text: &str, most_letters: usize) -> String {
    let cut = text.chars().count().saturating_sub(most_letters.max(2));
    format!("{}{}", if cut > 0 { "…" } else { "" }, String::from_iter(text.chars().skip(cut)))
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

fn text(at: DVec2, style: &str, words: &str) -> String {
    match words {
        "" => String::new(),
        _ => format!(r#"<text x="{:.1}" y="{:.1}"{style}>{}</text>"#, at.x, at.y, escaped(words)),
    }
}

impl Mark {
    fn points(&self) -> &[DVec2] {
        match self {
            Self::Line(points, _)
            | Self::Dashed(points, _)
            | Self::Dots(points, _)
            | Self::Band(points, _) => points,
            Self::Whisker(ends, _) => ends,
        }
    }

    /// In its own style, through points of the sheet.
    fn path(&self, points: impl Iterator<Item = DVec2>, sheet: &Sheet) -> String {
        let (Self::Line(_, colour)
        | Self::Dashed(_, colour)
        | Self::Dots(_, colour)
        | Self::Band(_, colour)
        | Self::Whisker(_, colour)) = self;
        let (steps, width): (String, _) = match self {
            Self::Dots(..) => {
                (points.map(|at| format!("M{:.1},{:.1}h.01", at.x, at.y)).collect(), 0.455 * sheet.font)
            }
            _ => (
                points.fold("M".to_owned(), |path, at| path + &format!(" {:.1},{:.1}", at.x, at.y)),
                0.142 * sheet.font,
            ),
        };
        if let Self::Band(..) = self {
            return format!(r#"<path d="{steps}Z" fill="{colour}" fill-opacity=".25"/>"#);
        }
        let ends = if let Self::Dashed(..) = self {
            r#"stroke-dasharray="7 4""#
        } else {
            r#"stroke-linecap="round""#
        };
        format!(
            r#"<path d="{steps}" stroke="{colour}" stroke-width="{width:.1}" {ends} stroke-linejoin="round" fill="none"/>"#
        )
    }
}

impl Panel {
    /// The least and the greatest values that its marks need.
    fn extent(&self) -> [DVec2; 2] {
        let origin = [DVec2::ZERO, DVec2::new(5.0, 0.0)].into_iter().filter(|_| self.starts_at_origin);
        let points = self.marks.iter().flat_map(Mark::points).copied().chain(origin);
        [points.clone().reduce(DVec2::min), points.reduce(DVec2::max)].map(Option::unwrap_or_default)
    }

    fn draw(&self, sheet: &Sheet) -> String {
        let ([least, most], &Sheet { area, font, .. }) = (self.extent(), sheet);
        let ((mut xs, x_decimals), (ys, y_decimals)) = (ticks(least.x, most.x), ticks(least.y, most.y));
        let [left_x, right_x] = match self.x_names.len() {
            0 if self.starts_at_origin => [least.x, most.x],
            0 => [xs[0], xs[xs.len() - 1]],
            names => {
                xs = (0..names).map(|index| index as f64).collect();
                [-0.5, names as f64 - 0.5]
            }
        };
        let (low, high) = (DVec2::new(left_x, ys[0]), DVec2::new(right_x, ys[ys.len() - 1]));
        let on_sheet = |point: DVec2| area[0] + (point - low) / (high - low) * (area[1] - area[0]);
        let ([left, bottom], [right, top], mut svg) = (area[0].to_array(), area[1].to_array(), String::new());
        for value in xs.into_iter().filter(|&value| value <= right_x) {
            let (x, name) = (on_sheet(low.with_x(value)).x, self.x_names.get(value as usize));
            let label =
                name.map_or(format!("{value:.x_decimals$}"), |name| tail(name, 34 / self.x_names.len()));
            svg += &format!(r##"<path d="M{x:.1} {top}V{bottom}" stroke="#e4e4e4"/>"##);
            svg += &text(DVec2::new(x, bottom + 1.3 * font), "", &label);
        }
        for value in ys {
            let y = on_sheet(low.with_y(value)).y;
            svg += &format!(r##"<path d="M{left} {y:.1}H{right}" stroke="#e4e4e4"/>"##);
            svg += &text(
                DVec2::new(left - 0.4 * font, y + 0.35 * font),
                r#" text-anchor="end""#,
                &format!("{value:.y_decimals$}"),
            );
        }
        let middle = area[0].midpoint(area[1]);
        let x_label = tail(&self.x_label, (2.0 * sheet.size.x / font) as usize - 7);
        svg += &format!(r#"<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="black"/>"#);
        svg += &text(middle.with_y(18.0), r#" font-weight="bold""#, &self.title);
        svg += &text(middle.with_y(bottom + 2.7 * font), "", &x_label);
        svg += &text(DVec2::new(-middle.y, 20.0), r#" transform="rotate(-90)""#, &self.y_label);
        svg.extend(
            self.marks.iter().map(|mark| mark.path(mark.points().iter().copied().map(on_sheet), sheet)),
        );
        svg
    }
}

fn document(DVec2 { x: width, y: height }: DVec2, sheet: &Sheet, content: &str) -> String {
    let font = sheet.font;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="{font}" text-anchor="middle">
<rect width="{width}" height="{height}" fill="white"/>
{content}
</svg>
"#
    )
}

/// Each name gets the room that its letters need.
fn key_line(key: &[(&str, &str)]) -> String {
    let width = |name: &str| 0.55 * SMALL.font * (name.chars().count() + 2) as f64;
    let mut left =
        SMALL.area[0].midpoint(SMALL.area[1]).x - 0.5 * key.iter().map(|own| width(own.0)).sum::<f64>();
    let entry = |&(name, colour): &(&str, &str)| {
        left += width(name);
        text(DVec2::new(left - 0.5 * width(name), SMALL.size.y + 5.0), &format!(r#" fill="{colour}""#), name)
    };
    key.iter().map(entry).collect()
}

/// Small panels in rows, under a caption.
pub(super) fn figure(caption: &str, panels: &[Panel], per_row: usize) -> String {
    keyed_figure(caption, panels, &[], per_row)
}

/// The same with a key below each panel: a few short names, each in its colour.
pub(super) fn keyed_figure(
    caption: &str,
    panels: &[Panel],
    keys: &[Vec<(&str, &str)>],
    per_row: usize,
) -> String {
    const CAPTION: DVec2 = DVec2::new(0.0, 26.0);
    let per_row = per_row.min(panels.len()).max(1);
    let cell = SMALL.size + DVec2::Y * if keys.is_empty() { 0.0 } else { KEY_ROW };
    let corner = |column: usize, row: usize| CAPTION + cell * DVec2::new(column as f64, row as f64);
    let mut svg = text(DVec2::new(10.0, 17.0), r#" text-anchor="start""#, caption);
    for (index, panel) in panels.iter().enumerate() {
        let DVec2 { x, y } = corner(index % per_row, index / per_row);
        let key = keys.get(index).map(|key| key_line(key)).unwrap_or_default();
        svg += &format!("\n<g transform=\"translate({x} {y})\">{}{key}</g>", panel.draw(&SMALL));
    }
    document(corner(per_row, panels.len().div_ceil(per_row)), &SMALL, &svg)
}

/// One large panel, over a key with a name for each of its marks.
pub fn handout(panel: &Panel, names: &[String]) -> String {
    let columns = if names.iter().any(|name| name.chars().count() > KEY_LETTERS / 2) { 1 } else { 2 };
    let names = Vec::from_iter(names.iter().map(|name| textwrap::wrap(name, KEY_LETTERS)));
    let row_height = KEY_ROW * names.iter().map(Vec::len).max().unwrap_or(1) as f64;
    let mut svg = panel.draw(&LARGE);
    for (index, (mark, lines)) in panel.marks.iter().zip(&names).enumerate() {
        let at = DVec2::new(
            LARGE.area[0].x + 280.0 * (index % columns) as f64,
            LARGE.size.y + row_height * (index / columns) as f64,
        );
        let sample: &[f64] = if let Mark::Dots(..) = mark { &[14.0] } else { &[0.0, 28.0] };
        svg += &mark.path(sample.iter().map(|&step| at + DVec2::X * step), &LARGE);
        for (line, words) in lines.iter().enumerate() {
            svg +=
                &text(at + DVec2::new(36.0, 5.0 + KEY_ROW * line as f64), r#" text-anchor="start""#, words);
        }
    }
    document(LARGE.size + DVec2::Y * row_height * names.len().div_ceil(columns) as f64, &LARGE, &svg)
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
