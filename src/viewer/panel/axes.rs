//! The frame of every plot in the panel: never too flat to read, and with numbers on both axes that nothing clips.

use bevy_egui::egui::{
    AsId, Color32, Label, Pos2, Rangef, RichText, Sense, TextStyle, Ui, WidgetInfo, WidgetType,
};
use crownshy_studies::chart::ticks;
use egui_plot::{AxisHints, GridMark, Plot, PlotBounds, PlotPoint, PlotTransform, PlotUi};

use super::{numbers::MOST_DECIMALS, theme::WEAK};

/// With the numbers below it. Seven of them fit beside it.
pub(super) const LEAST_HEIGHT: f32 = 136.0;
/// Between two numbers, and between a number and the plot.
const GAP: f32 = 8.0;
/// A dot at the first or the last of some values stands clear of the edge.
const MARGIN_SHARE: f64 = 0.05;
const GRID: Color32 = Color32::from_rgb(52, 59, 55);

pub(super) struct Axis {
    range: [f64; 2],
    /// Evenly spaced, each with its number in a whole count of steps, and its text.
    marks: Vec<(f64, i64, String)>,
    step: f64,
}

impl Axis {
    /// With round numbers.
    pub fn spanning(range @ [low, high]: [f64; 2]) -> Self {
        let (values, decimals) = ticks(low, high);
        let step = values[1] - values[0];
        let text = |value: f64| match (value, decimals) {
            (0.0, _) => "0".to_owned(),
            (_, ..=MOST_DECIMALS) => format!("{value:.decimals$}"),
            _ => format!("{value:.1e}"),
        };
        let marks = values.into_iter().map(|value| (value, (value / step).round() as i64, text(value)));
        Self { range, marks: marks.collect(), step }
    }

    /// With a mark at each of these values, which rise in steps.
    pub fn through(values: &[f64], text: impl Fn(f64) -> String) -> Self {
        let (first, last) = (values[0], values[values.len() - 1]);
        let step = values.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(1.0);
        let margin = MARGIN_SHARE * (last - first).max(step);
        let marks = values.iter().zip(0..).map(|(&value, count)| (value, count, text(value)));
        Self { range: [first - margin, last + margin], marks: marks.collect(), step }
    }

    /// Up to its last mark.
    pub fn reaching(range: [f64; 2]) -> Self {
        let axis = Self::spanning(range);
        Self { range: [range[0], axis.marks[axis.marks.len() - 1].0], ..axis }
    }

    /// From its first mark to its last.
    pub fn around(range: [f64; 2]) -> Self {
        let axis = Self::reaching(range);
        Self { range: [axis.marks[0].0, axis.range[1]], ..axis }
    }

    fn widest(&self, ui: &Ui) -> f32 {
        let font = TextStyle::Small.resolve(ui.style());
        let width = |text: &String| ui.painter().layout_no_wrap(text.clone(), font.clone(), WEAK).size().x;
        self.marks.iter().map(|mark| width(&mark.2)).fold(0.0, f32::max)
    }

    /// Leaves the marks within the range, and no closer than `least_step`.
    fn thin(&mut self, least_step: f64) {
        let ([low, high], stride) = (self.range, (least_step / self.step).ceil().max(1.0));
        self.marks.retain(|(value, count, _)| (low..=high).contains(value) && count % stride as i64 == 0);
        self.step *= stride;
    }

    fn grid(&self) -> Vec<GridMark> {
        self.marks.iter().map(|mark| GridMark { value: mark.0, step_size: self.step }).collect()
    }

    /// The plot itself would fade and drop numbers that stand close, and learn their width only a frame late.
    fn hints<'a>(&'a self, ui: &Ui, hints: AxisHints<'a>, thickness: f32) -> AxisHints<'a> {
        hints
            .formatter(|wanted, _| {
                self.marks
                    .iter()
                    .find(|mark| mark.0 == wanted.value)
                    .map(|mark| mark.2.clone())
                    .unwrap_or_default()
            })
            .label_spacing(Rangef::new(0.0, 1.0))
            .tick_label_font(TextStyle::Small.resolve(ui.style()))
            .tick_label_color(WEAK)
            .min_thickness(thickness)
    }
}

/// From zero to the farthest of the values, on either side.
pub(super) fn range_of(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values
        .filter(|value| value.is_finite())
        .fold([0.0; 2], |[low, high], value| [low.min(value), high.max(value)])
}

pub(super) struct Click {
    at: Pos2,
    transform: PlotTransform,
}

impl Click {
    pub fn x(&self) -> f64 {
        self.transform.value_from_position(self.at).x
    }

    /// On the screen.
    pub fn distance(&self, [x, y]: [f64; 2]) -> f32 {
        self.transform.position_from_point(&PlotPoint::new(x, y)).distance(self.at)
    }
}

/// Fills the width.
pub(super) fn plot_ui(
    ui: &mut Ui,
    id: impl AsId,
    ([mut x, mut y], height): ([Axis; 2], f32),
    marks_ui: impl FnOnce(&mut PlotUi),
) -> Option<Click> {
    let (width, height, x_range, y_range) =
        (ui.available_width(), height.max(LEAST_HEIGHT), x.range, y.range);
    let (line, x_number, y_number) = (ui.text_style_height(&TextStyle::Small), x.widest(ui), y.widest(ui));
    y.thin(0.0);
    // Half a number is left at each end, so that the outer ones stay within the plot's own room.
    let per_pixel = |[low, high]: [f64; 2], pixels: f32| (high - low) / f64::from(pixels.max(1.0));
    let x_per_pixel = per_pixel(x_range, width - y_number - GAP - 0.5 * x_number - 2.0);
    let y_margin = f64::from(0.5 * line) * per_pixel(y_range, height - 2.0 * line);
    x.thin(f64::from(x_number + GAP) * x_per_pixel);
    let bounds = PlotBounds::from_min_max(
        [x_range[0] - 2.0 * x_per_pixel, y_range[0] - y_margin],
        [x_range[1] + f64::from(0.5 * x_number) * x_per_pixel, y_range[1] + y_margin],
    );
    let plot = Plot::new(id)
        .width(width)
        .height(height)
        // A finger that is drawn over it scrolls the panel.
        .sense(Sense::click())
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .grid_spacing(Rangef::new(1.0, 2.0))
        .grid_color(GRID)
        .x_grid_spacer(|_| x.grid())
        .y_grid_spacer(|_| y.grid())
        .custom_x_axes(vec![x.hints(ui, AxisHints::new_x(), line)])
        .custom_y_axes(vec![y.hints(ui, AxisHints::new_y(), y_number + GAP)]);
    let shown = plot.show(ui, |plot| {
        plot.set_plot_bounds(bounds);
        marks_ui(plot);
    });
    shown.response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Plot"));
    let clicked_at = shown.response.interact_pointer_pos().filter(|_| shown.response.clicked());
    clicked_at.map(|at| Click { at, transform: shown.transform })
}

/// What the x axis of the plot above stands for.
pub(super) fn title_ui(ui: &mut Ui, title: &str) {
    ui.vertical_centered(|ui| ui.add(Label::new(RichText::new(title).small().color(Color32::WHITE)).wrap()));
}
