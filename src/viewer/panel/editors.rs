//! A widget for each type of value. Each returns the new value as RON, if the user changed it.

use bevy_egui::egui::{DragValue, Grid, Response, Slider, SliderClamping, TextEdit, Ui};

use crate::config::{
    Colour, Curve, as_written,
    schema::{About, Setting, Value},
    to_ron,
};

const NUMBER_WIDTH: f32 = 92.0;
/// A range that spans more than this factor gets a logarithmic slider.
const WIDE_RANGE: f64 = 40.0;

pub(super) fn value_ui(
    ui: &mut Ui,
    about: &About,
    setting: &dyn Setting,
    tooltip_ui: &dyn Fn(&mut Ui),
) -> Option<String> {
    let changed = |response: Response| response.on_hover_ui(tooltip_ui).changed();
    match (setting.value(), about.range) {
        (Value::Number(mut number), Some(range)) => {
            changed(slider_ui(ui, &mut number, range, about.unit, false)).then(|| to_ron(&rounded(number)))
        }
        (Value::Whole(whole), Some(range)) => {
            let mut number = whole as f64;
            changed(slider_ui(ui, &mut number, range, "", true)).then(|| number.round().to_string())
        }
        (Value::Curve(curve), Some(range)) => {
            let mut mean = mean_of(curve);
            let response = slider_ui(ui, &mut mean, range, about.unit, false);
            // Working from the curve as it was grabbed keeps its shape through a drag to a limit and back.
            let grabbed = ui.data_mut(|data| {
                let grabbed =
                    data.remove_temp::<Option<Curve>>(response.id).flatten().unwrap_or_else(|| curve.clone());
                if response.is_pointer_button_down_on() {
                    data.insert_temp(response.id, Some(grabbed.clone()));
                }
                grabbed
            });
            changed(response).then(|| with_mean(&grabbed, mean, range, about.unit == "°"))
        }
        (Value::Colour(Colour(mut rgb)), _) => {
            changed(ui.color_edit_button_srgb(&mut rgb)).then(|| to_ron(&Colour(rgb)))
        }
        (Value::Choice { name, options, .. }, _) => {
            let mut chosen = None;
            for option in options {
                let is_current = option.about.name == name;
                if ui
                    .selectable_label(is_current, option.about.name)
                    .on_hover_text(option.about.meaning())
                    .clicked()
                    && !is_current
                {
                    chosen = Some(option.example.to_owned());
                }
            }
            chosen
        }
        (Value::Optional { value: Some(value), .. }, _) => {
            let cleared = ui.small_button("×").on_hover_text("Leave this out").clicked();
            value_ui(ui, about, value, tooltip_ui).or(cleared.then(|| "None".to_owned()))
        }
        (Value::Text(text), _) => text_ui(ui, text, "", tooltip_ui).map(|text| to_ron(&text)),
        _ => text_ui(ui, to_ron(setting), about.unit, tooltip_ui),
    }
}

/// A curve's points, one to a row.
pub(super) fn points_ui(ui: &mut Ui, about: &About, curve: &Curve) -> Option<String> {
    let [low, high] = about.range?;
    let before: Vec<(u32, f64)> =
        curve.points().iter().map(|&(rank, value)| (rank, as_written(value))).collect();
    let (mut points, mut removed) = (before.clone(), None);
    Grid::new("points").show(ui, |ui| {
        for (index, (rank, value)) in points.iter_mut().enumerate() {
            let first = index.checked_sub(1).map_or(0, |previous| before[previous].0 + 1);
            let last = before.get(index + 1).map_or(u32::MAX, |next| next.0 - 1);
            ui.add(
                DragValue::new(rank)
                    .range(first..=last)
                    .speed(0.1)
                    .prefix("rank ")
                    .update_while_editing(false),
            );
            let speed = 0.005 * value.abs().max(0.01 * (high - low));
            let editor =
                DragValue::new(value).range(low..=high).speed(speed).suffix(format!(" {}", about.unit));
            if ui.add(editor.update_while_editing(false)).changed() {
                *value = rounded(*value);
            }
            if before.len() > 1 && ui.small_button("×").on_hover_text("Remove this point").clicked() {
                removed = Some(index);
            }
            ui.end_row();
        }
    });
    if let Some(index) = removed {
        points.remove(index);
    }
    if ui.small_button("Add a point").clicked() {
        points.extend(points.last().map(|&(rank, value)| (rank.saturating_add(4), value)));
    }
    (points != before).then(|| to_ron(&points))
}

fn slider_ui(ui: &mut Ui, number: &mut f64, [low, high]: [f64; 2], unit: &str, whole: bool) -> Response {
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).max(30.0);
    let is_wide = unit != "°" && low >= 0.0 && high > WIDE_RANGE * if low > 0.0 { low } else { 1.0 };
    let slider = Slider::new(number, low..=high)
        .logarithmic(is_wide)
        .smallest_positive(1.0)
        .clamping(SliderClamping::Edits)
        .update_while_editing(false)
        .custom_formatter(|number, _| rounded(number).to_string())
        .suffix(if unit.is_empty() || unit == "°" { unit.to_owned() } else { format!(" {unit}") });
    ui.add(if whole { slider.integer() } else { slider })
}

/// Takes the text only once the user has left the field.
fn text_ui(ui: &mut Ui, current: String, unit: &str, tooltip_ui: &dyn Fn(&mut Ui)) -> Option<String> {
    let id = ui.id().with("draft");
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.clone());
    let response = ui
        .add(TextEdit::singleline(&mut draft).desired_width(ui.available_width() - 44.0))
        .on_hover_ui(tooltip_ui);
    ui.label(unit);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
    }
    (response.lost_focus() && draft != current).then_some(draft)
}

/// Four significant digits, so that a drag writes a number that a person would.
fn rounded(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

fn mean_of(curve: &Curve) -> f64 {
    curve.points().iter().map(|point| f64::from(point.1)).sum::<f64>() / curve.points().len() as f64
}

/// Moves a whole curve: angles all by the same amount, and anything else in proportion.
fn with_mean(curve: &Curve, mean: f64, [low, high]: [f64; 2], is_angle: bool) -> String {
    let old_mean = mean_of(curve);
    let moved = |value: f32| {
        let value = if is_angle || old_mean <= 0.0 {
            f64::from(value) + mean - old_mean
        } else {
            f64::from(value) * mean / old_mean
        };
        rounded(value).clamp(low, high)
    };
    match curve.points() {
        [(_, only)] => to_ron(&moved(*only)),
        points => to_ron(&points.iter().map(|&(rank, value)| (rank, moved(value))).collect::<Vec<_>>()),
    }
}
