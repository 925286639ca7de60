//! The parameter panel, which is laid out from the schema and names no parameter itself.

use bevy_egui::egui::{
    Align, Button, CollapsingHeader, Color32, ComboBox, Label, Layout, RichText, ScrollArea, TextEdit, Ui,
};

use super::{
    detection::{detection_ui, frame_cost_ui},
    dialogs::{Dialogs, Purpose},
    editors,
};
use crate::{
    config::{
        Difference, Edit, Scene,
        schema::{About, Prominence, Setting, Value},
    },
    viewer::session::Session,
};

const LABEL_WIDTH: f32 = 150.0;
const RESET_WIDTH: f32 = 24.0;
const CHANGED: Color32 = Color32::from_rgb(255, 205, 100);
const MOST_FOUND: usize = 60;

/// One pass over the scene's settings, and what the user did during it.
struct Sheet<'a> {
    scene: &'a Scene,
    changed: &'a [Difference],
    edit: Option<Edit>,
    reset: Option<String>,
    dialog: Option<Purpose>,
}

pub(super) fn timing_ui(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        ui.label("Changes apply");
        ui.radio_value(&mut session.edits.from_today, false, "from sowing");
        ui.radio_value(&mut session.edits.from_today, true, format!("from day {}", session.day))
            .on_hover_text(
                "As a dated event. The site, the layout and the random seed still change from sowing",
            );
    });
}

pub(super) fn parameters_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
    timing_ui(ui, session);
    let memory = ui.id().with("search");
    let (mut words, mut only_changed): (String, bool) =
        ui.data(|data| data.get_temp(memory)).unwrap_or_default();
    ui.horizontal(|ui| {
        let label = ui.label("Search");
        ui.add(TextEdit::singleline(&mut words).desired_width(170.0)).labelled_by(label.id);
        ui.checkbox(&mut only_changed, format!("Only changed ({})", session.edits.changed.len()));
    });
    ui.separator();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        let mut sheet = Sheet {
            scene: session.scene_in_force(),
            changed: &session.edits.changed,
            edit: None,
            reset: None,
            dialog: None,
        };
        let is_searching = only_changed || !words.trim().is_empty();
        if is_searching {
            sheet.search_ui(ui, &words.to_lowercase(), only_changed)
        } else {
            sheet.sections_ui(ui)
        }
        match (sheet.dialog, sheet.reset, sheet.edit) {
            (Some(purpose), ..) => dialogs.ask(purpose, session),
            (_, Some(path), _) => session.reset(&path),
            (.., Some(edit)) => session.edit(&edit),
            _ => {}
        }
        if !is_searching {
            ui.separator();
            ui.heading("Detection and speed");
            detection_ui(ui, session);
            frame_cost_ui(ui, &mut session.frame_cost);
        }
    });
    ui.data_mut(|data| data.insert_temp(memory, (words, only_changed)));
}

type Found<'a> = Vec<(String, About, &'a dyn Setting)>;

/// Every field under a group that has an editor, with its path.
fn list_fields<'a>(group: &'a dyn Setting, path: &str, found: &mut Found<'a>) {
    for (about, field) in fields_of(group) {
        let path = join(path, about.name);
        match field.value() {
            Value::Verbatim(_) => {}
            Value::List { items, blank } if matches!(blank.value(), Value::Group(_)) => items
                .into_iter()
                .enumerate()
                .for_each(|(index, item)| list_fields(item, &join(&path, index), found)),
            value => {
                found.extend(
                    (!matches!(value, Value::Group(_) | Value::Optional { value: Some(_), .. })
                        || fields_of(field).is_empty())
                    .then(|| (path.clone(), about, field)),
                );
                list_fields(field, &path, found);
            }
        }
    }
}

/// `internode_length_m` becomes "Internode length". The editor shows the unit.
fn label_of(about: &About) -> String {
    const UNIT_WORDS: [&str; 13] =
        ["m", "m2", "cm2", "cm3", "g", "c", "cd", "deg", "mj", "mpa", "per", "h", "ppm"];
    let mut words: Vec<&str> = about.name.split('_').collect();
    while !about.unit.is_empty()
        && words.len() > 1
        && words.last().is_some_and(|word| UNIT_WORDS.contains(word))
    {
        words.pop();
    }
    let label = words.join(" ");
    label[..1].to_uppercase() + &label[1..]
}

fn join(path: &str, step: impl std::fmt::Display) -> String {
    if path.is_empty() { step.to_string() } else { format!("{path}.{step}") }
}

/// The fields of a group, or of the group that a choice holds.
fn fields_of(setting: &dyn Setting) -> Vec<(About, &dyn Setting)> {
    match setting.value() {
        Value::Group(fields) => {
            fields.into_iter().filter(|field| field.0.prominence != Prominence::FileOnly).collect()
        }
        Value::Choice { content: Some(content), .. } | Value::Optional { value: Some(content), .. } => {
            fields_of(content)
        }
        _ => Vec::new(),
    }
}

impl Sheet<'_> {
    fn search_ui(&mut self, ui: &mut Ui, words: &str, only_changed: bool) {
        let mut found = Found::new();
        list_fields(&self.scene.settings, "", &mut found);
        for (index, crop) in self.scene.crops.iter().enumerate() {
            list_fields(&*crop.species, &format!("plantings.{index}.parameters"), &mut found);
        }
        found.retain(|(path, about, _)| {
            let label = if let Prominence::Basic(label) = about.prominence { label } else { "" };
            let text = format!("{path} {label} {}", about.meaning()).to_lowercase();
            (!only_changed || self.has_changed(path))
                && words.split_whitespace().all(|word| text.contains(word))
        });
        for group in found[..found.len().min(MOST_FOUND)].chunk_by(|a, b| {
            a.0.rsplit_once('.').map(|parts| parts.0) == b.0.rsplit_once('.').map(|parts| parts.0)
        }) {
            ui.strong(group[0].0.rsplit_once('.').map_or("scene", |parts| parts.0));
            group
                .iter()
                .for_each(|(path, about, field)| self.row_ui(ui, &label_of(about), about, *field, path));
        }
        match found.len() {
            0 => _ = ui.label("No parameter matches."),
            1..=MOST_FOUND => {}
            count => _ = ui.label(format!("{} more match; add a word.", count - MOST_FOUND)),
        }
    }

    fn has_changed(&self, path: &str) -> bool {
        self.changed.iter().any(|difference| difference.path == path && difference.theirs.is_some())
    }

    fn sections_ui(&mut self, ui: &mut Ui) {
        let (scene, memory) = (self.scene, ui.id().with("planting"));
        let name = |planting: usize| format!("{planting}: {}", scene.species_name(planting));
        let mut planting = ui.data(|data| data.get_temp(memory)).unwrap_or(0).min(scene.crops.len() - 1);
        ui.horizontal(|ui| {
            ui.heading("Basics");
            if scene.crops.len() > 1 {
                ComboBox::from_id_salt("planting").show_index(ui, &mut planting, scene.crops.len(), name);
            }
        });
        ui.data_mut(|data| data.insert_temp(memory, planting));
        let (species, species_path) =
            (&*scene.crops[planting].species, format!("plantings.{planting}.parameters"));
        self.basics_ui(ui, &scene.settings, "");
        self.basics_ui(ui, species, &species_path);

        ui.separator();
        ui.heading("Scene");
        CollapsingHeader::new("Site, weather and plantings")
            .show(ui, |ui| self.fields_ui(ui, &scene.settings, ""));
        ui.separator();
        ui.horizontal(|ui| {
            ui.heading(format!("Species: {}", scene.species_name(planting)));
            if ui
                .button("Save as…")
                .on_hover_text("Write a species file with these values, for other scenes to use")
                .clicked()
            {
                self.dialog = Some(Purpose::SaveSpecies { planting });
            }
        });
        self.fields_ui(ui, species, &species_path);
    }

    fn basics_ui(&mut self, ui: &mut Ui, group: &dyn Setting, path: &str) {
        for (about, field) in fields_of(group) {
            let path = join(path, about.name);
            match about.prominence {
                Prominence::Basic(label) => {
                    _ = ui.push_id("basic", |ui| self.row_ui(ui, label, &about, field, &path))
                }
                Prominence::Normal => self.basics_ui(ui, field, &path),
                Prominence::Minor | Prominence::FileOnly => {}
            }
        }
    }

    fn fields_ui(&mut self, ui: &mut Ui, group: &dyn Setting, path: &str) {
        for (about, field) in fields_of(group) {
            self.field_ui(ui, &label_of(&about), &about, field, &join(path, about.name));
        }
    }

    fn field_ui(&mut self, ui: &mut Ui, label: &str, about: &About, field: &dyn Setting, path: &str) {
        let section = |title: &str| CollapsingHeader::new(title).id_salt(path);
        match field.value() {
            // The species section shows these, together with the values that they replace.
            Value::Verbatim(_) => {}
            Value::Group(_) | Value::Optional { .. } if !fields_of(field).is_empty() => {
                section(label)
                    .show(ui, |ui| self.fields_ui(ui, field, path))
                    .header_response
                    .on_hover_text(about.meaning());
            }
            Value::List { items, blank } if matches!(blank.value(), Value::Group(_)) => {
                for (index, item) in items.into_iter().enumerate() {
                    self.field_ui(
                        ui,
                        &format!("{} {index}", label.trim_end_matches('s')),
                        about,
                        item,
                        &join(path, index),
                    );
                }
            }
            Value::Curve(curve) => {
                self.row_ui(ui, label, about, field, path);
                ui.indent(path, |ui| {
                    section("by rank").show(ui, |ui| self.edit(path, editors::points_ui(ui, about, curve)))
                });
            }
            Value::Choice { content: Some(content), .. } => {
                self.row_ui(ui, label, about, field, path);
                ui.indent(path, |ui| match content.value() {
                    Value::Group(_) => self.fields_ui(ui, content, path),
                    _ => self.row_ui(ui, "", about, content, &join(path, 0)),
                });
            }
            _ => self.row_ui(ui, label, about, field, path),
        }
    }

    fn row_ui(&mut self, ui: &mut Ui, label: &str, about: &About, field: &dyn Setting, path: &str) {
        let tooltip_ui = |ui: &mut Ui| {
            ui.label(about.meaning());
            if let Some(valid) = about.valid() {
                ui.label(format!("Valid {valid}."));
            }
            ui.monospace(path);
        };
        let has_changed = self.has_changed(path);
        let label = if has_changed { RichText::new(label).color(CHANGED) } else { RichText::new(label) };
        let row = |ui: &mut Ui| {
            let size = [LABEL_WIDTH, ui.spacing().interact_size.y].into();
            ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_size(size);
                // The same ids with and without the button, so that it can appear in the middle of a drag.
                ui.scope(|ui| {
                    if has_changed
                        && ui
                            .add_sized([RESET_WIDTH - 6.0, 0.0], Button::new("⟲").small())
                            .on_hover_text("Back to the value in the file")
                            .clicked()
                    {
                        self.reset = Some(path.to_owned());
                    }
                });
                ui.add(Label::new(label).truncate().show_tooltip_when_elided(false)).on_hover_ui(tooltip_ui);
            });
            editors::value_ui(ui, about, field, &tooltip_ui)
        };
        let change = ui.push_id(path, |ui| ui.horizontal(row).inner).inner;
        self.edit(path, change);
    }

    fn edit(&mut self, path: &str, change: Option<String>) {
        match change {
            // The one choice whose example cannot work until the user has named a file.
            Some(value) if value.starts_with("File(") => self.dialog = Some(Purpose::OpenWeather),
            Some(value) => self.edit = Some(Edit::new(path, &value)),
            None => {}
        }
    }
}
