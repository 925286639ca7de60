//! One plot on white, with its axes and its key, as SVG or as PNG.

use bevy_egui::egui::{FontDefinitions, FontFamily};
use crownshy_base::error::{Error, Result};
use crownshy_studies::chart::{SERIES, escaped, ticks};
use glam::DVec2;
use resvg::{tiny_skia, usvg};

use super::plots::{Series, Stroke};

const WIDTH: f64 = 640.0;
/// The corners of the plotting area: that of the least values, and that of the greatest.
const AREA: [DVec2; 2] = [DVec2::new(72.0, 340.0), DVec2::new(620.0, 16.0)];
const KEY_TOP: f64 = 408.0;
const KEY_ROW: f64 = 20.0;
const KEY_LETTERS: usize = 64;
/// A PNG has so many pixels for each unit, which prints 16 cm wide at 300 dpi.
pub(in crate::viewer) const PNG_SCALE: f32 = 3.0;

fn path(points: impl Iterator<Item = DVec2>, series: &Series) -> String {
    let (steps, style): (String, _) = match series.stroke {
        Stroke::Dots => (
            points.map(|at| format!("M{:.1},{:.1}h.01", at.x, at.y)).collect(),
            r#"stroke-width="7" stroke-linecap="round""#,
        ),
        line => (
            points.fold("M".to_owned(), |path, at| path + &format!(" {:.1},{:.1}", at.x, at.y)),
            if line == Stroke::Dashed {
                r#"stroke-width="2" stroke-dasharray="7 4""#
            } else {
                r#"stroke-width="2""#
            },
        ),
    };
    format!(
        "<path d=\"{steps}\" fill=\"none\" stroke=\"{}\" stroke-linejoin=\"round\" {style}/>\n",
        SERIES[series.colour % SERIES.len()]
    )
}

/// A name broken between its words, so as to fit the key.
fn lines_of(name: &str) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in name.split_inclusive(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() <= KEY_LETTERS => *line += word,
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// `labels` are for the x and the y axis.
pub(in crate::viewer) fn svg(all: &[Series], labels: [&str; 2]) -> String {
    let points = || all.iter().flat_map(|series| &series.points).copied().map(DVec2::from);
    let (low, high) = (points().fold(DVec2::ZERO, DVec2::min), points().fold(DVec2::ZERO, DVec2::max));
    let ((days, _), (values, decimals)) = (ticks(0.0, high.x.max(5.0)), ticks(low.y, high.y));
    let (low, high) = (DVec2::new(0.0, values[0]), DVec2::new(high.x.max(5.0), values[values.len() - 1]));
    let place = |point: DVec2| AREA[0] + (point - low) / (high - low) * (AREA[1] - AREA[0]);
    let ([left, bottom], [right, top]) = (AREA[0].to_array(), AREA[1].to_array());
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>\n", escaped(words))
    };

    let columns = if all.iter().any(|series| series.name.chars().count() > 32) { 1 } else { 2 };
    let names = Vec::from_iter(all.iter().map(|series| lines_of(&series.name)));
    let row_height = KEY_ROW * names.iter().map(Vec::len).max().unwrap_or(1) as f64;
    let height = KEY_TOP + row_height * all.len().div_ceil(columns) as f64;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" font-family=\"sans-serif\" font-size=\"15\">\n\
         <rect width=\"{WIDTH}\" height=\"{height}\" fill=\"white\"/>\n"
    );
    for day in days.into_iter().filter(|&day| day <= high.x) {
        let x = place(low.with_x(day)).x;
        svg += &format!(
            "<path d=\"M{x:.1} {bottom}v5\" stroke=\"black\"/>{}",
            text(x, bottom + 21.0, "middle", &day.to_string())
        );
    }
    for value in values {
        let y = place(low.with_y(value)).y;
        svg += &format!(
            "<path d=\"M{left} {y:.1}H{right}\" stroke=\"#e4e4e4\"/>{}",
            text(left - 7.0, y + 5.0, "end", &format!("{value:.decimals$}"))
        );
    }
    svg += &format!("<path d=\"M{left} {top}V{bottom}H{right}\" fill=\"none\" stroke=\"black\"/>\n");
    svg += &text(left.midpoint(right), bottom + 43.0, "middle", labels[0]);
    svg += &format!(
        "<g transform=\"rotate(-90)\">{}</g>\n",
        text(-bottom.midpoint(top), 20.0, "middle", labels[1])
    );
    for (number, series) in all.iter().enumerate() {
        svg += &path(series.points.iter().map(|&point| place(point.into())), series);
        let at = DVec2::new(
            left + 280.0 * (number % columns) as f64,
            KEY_TOP + row_height * (number / columns) as f64,
        );
        let sample: &[f64] = if series.stroke == Stroke::Dots { &[14.0] } else { &[0.0, 28.0] };
        svg += &path(sample.iter().map(|&step| at + DVec2::X * step), series);
        for (line, words) in names[number].iter().enumerate() {
            svg += &text(at.x + 36.0, at.y + 5.0 + KEY_ROW * line as f64, "start", words);
        }
    }
    svg + "</svg>\n"
}

/// The panel's own font, so that a PNG is the same on every machine.
struct PanelFont;

impl usvg::FontResolver for PanelFont {
    fn select_font(&self, _: &usvg::Font) -> Option<usvg::FontKey> {
        Some(usvg::FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[usvg::FontKey]) -> Option<usvg::FontKey> {
        None
    }

    fn load(&self, _: usvg::FontKey) -> Option<usvg::FontData> {
        let fonts = FontDefinitions::default();
        let data = fonts.font_data.get(fonts.families.get(&FontFamily::Proportional)?.first()?)?;
        Some(usvg::FontData::new(data.font.clone(), data.index))
    }
}

pub(in crate::viewer) fn png(svg: &str) -> Result<Vec<u8>> {
    let resolvers = usvg::Resolvers { font: &PanelFont, ..Default::default() };
    let failed = |error: &dyn std::fmt::Display| Error::input("the plot", error);
    let tree =
        usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(|error| failed(&error))?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * PNG_SCALE) as u32);
    let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or_else(|| failed(&"it has no size"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(PNG_SCALE, PNG_SCALE), &mut pixels.as_mut());
    pixels.encode_png().map_err(|error| failed(&error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_lies_on_its_axes_and_a_name_stays_text() {
        let points = vec![[0.0, 0.0], [100.0, 4.0]];
        let drawing = svg(
            &[Series { name: "</text><a> & b".to_owned(), points, colour: 0, stroke: Stroke::Solid }],
            ["Day", "Height (m)"],
        );
        let picture = image::load_from_memory(&png(&drawing).unwrap()).unwrap().into_rgb8();
        let middle = (AREA[0].midpoint(AREA[1]) * f64::from(PNG_SCALE)).as_uvec2();
        assert_eq!(picture[(middle.x, middle.y)].0, [0x00, 0x72, 0xb2]);
        let lettered = picture.enumerate_pixels().filter(|(x, _, pixel)| *x < 80 && pixel[0] < 128).count();
        assert!(lettered > 300, "the y axis has no label");
    }
}
