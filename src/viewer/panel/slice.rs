//! A layer of the key-point table from above, with the pairs that it passes on.

use bevy_egui::egui::{Color32, Mesh, Rect, Sense, Slider, StrokeKind, Ui, Vec2};
use glam::Vec3Swizzles;

use crate::viewer::session::{Session, Tab};

const KEY_POINT: Color32 = Color32::from_rgb(120, 225, 255);
const PAIR: Color32 = Color32::from_rgb(255, 160, 60);
/// More than these would only be a fog, and slow to draw.
const MOST_POINTS: usize = 40_000;
const MOST_PAIRS: usize = 3000;

pub(super) fn slice_ui(ui: &mut Ui, session: &mut Session) {
    let Some(picture) = session.plants_on_show().cloned() else { return };
    let top_m = picture.bounds.max.y.max(0.01);
    let height_m = session.style.slice_m.get_or_insert(0.6 * top_m);
    ui.spacing_mut().slider_width = 240.0;
    ui.add(Slider::new(height_m, 0.0..=top_m).max_decimals(2).suffix(" m").text("Height"));
    let Some(slice) = &picture.slice else { return };
    ui.label(format!("The layer from {:.2} to {:.2} m holds {} organs. Their key points are blue, and orange lines join the {} pairs that are compared more closely.", slice.layer_m[0], slice.layer_m[1], slice.sections.len(), slice.pairs.len()));
    let (response, painter) =
        ui.allocate_painter(Vec2::splat(ui.available_size().min_elem().max(50.0)), Sense::click());
    let scale = 0.96 * response.rect.width() / picture.bounds.size().xz().max_element().max(0.02);
    let place = |point_m: glam::Vec2| {
        response.rect.center() + Vec2::from(((point_m - picture.bounds.centre().xz()) * scale).to_array())
    };
    painter.rect_filled(response.rect, 0, Color32::from_gray(12));
    let (mut dots, points) =
        (Mesh::default(), || slice.sections.iter().flat_map(|section| &section.key_points_m));
    for &point_m in points().step_by(points().count() / MOST_POINTS + 1) {
        dots.add_colored_rect(Rect::from_center_size(place(point_m), Vec2::splat(1.5)), KEY_POINT);
    }
    painter.add(dots);
    let rect_of = |section: usize| {
        let bounds = slice.sections[section].bounds;
        Rect::from_two_pos(place(bounds.min.xz()), place(bounds.max.xz()))
    };
    for pair in slice.pairs.iter().take(MOST_PAIRS) {
        painter.line_segment(pair.map(|section| rect_of(section).center()), (1.0, PAIR));
    }
    let hovered = response.hover_pos().and_then(|at| {
        (0..slice.sections.len())
            .filter(|&section| rect_of(section).expand(2.0).contains(at))
            .min_by(|&a, &b| rect_of(a).area().total_cmp(&rect_of(b).area()))
    });
    if let Some(section) = hovered {
        painter.rect_stroke(rect_of(section), 0, (1.0, Color32::WHITE), StrokeKind::Outside);
        if response.clicked() {
            (session.selected_organ, session.tab) = (Some(slice.sections[section].organ), Tab::Organ);
        }
    }
    ui.label("Seen from above, with x to the right. Click an organ for its figures.");
}
