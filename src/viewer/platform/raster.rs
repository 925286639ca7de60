//! A plot's SVG as a PNG.

use bevy_egui::egui::{FontDefinitions, FontFamily};
use crownshy_base::error::{Error, Result};
use resvg::{tiny_skia, usvg};

use super::PNG_SCALE;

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

pub(super) fn png(svg: &str) -> Result<Vec<u8>> {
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
    use crownshy_studies::chart::{self, Mark, Panel, SERIES};
    use glam::DVec2;

    use super::*;

    #[test]
    fn a_line_lies_on_its_axes_and_a_name_stays_text() {
        let marks = vec![Mark::Line(vec![DVec2::ZERO, DVec2::new(100.0, 4.0)], SERIES[0])];
        let panel =
            Panel { y_label: "Height (m)".to_owned(), starts_at_origin: true, marks, ..Panel::default() };
        let drawing = chart::handout(&panel, &["</text><a> & b".to_owned()]);
        let picture = image::load_from_memory(&png(&drawing).unwrap()).unwrap().into_rgb8();
        let middle = (DVec2::new(346.0, 178.0) * f64::from(PNG_SCALE)).as_uvec2();
        assert_eq!(picture[(middle.x, middle.y)].0, [0x00, 0x72, 0xb2]);
        let lettered = picture.enumerate_pixels().filter(|(x, _, pixel)| *x < 80 && pixel[0] < 128).count();
        assert!(lettered > 300, "the y axis has no label");
    }
}
