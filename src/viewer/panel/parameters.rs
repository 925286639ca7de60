//! The parameter panel, which is laid out from the schema and names no parameter itself.

use bevy_egui::egui::{Align, CollapsingHeader, ComboBox, Label, Layout, ScrollArea, Ui};

use super::{
    detection::detection_ui,
    editors,
    files::{Files, Purpose},
};
use crate::{
    config::{
        Edit, Scene,
        schema::{About, Prominence, Setting, Value},
    },
    viewer::session::Session,
};

const LABEL_WIDTH: f32 = 150.0;

/// One pass over the scene's settings, and what the user did during it.
struct Sheet<'a> {
    scene: &'a Scene,
    edits: Vec<Edit>,
    dialog: Option<Purpose>,
}

pub(super) fn parameters_ui(ui: &mut Ui, session: &mut Session, files: &mut Files) {
    let scene = session.scene().clone();
    let mut sheet = Sheet { scene: &scene, edits: Vec::new(), dialog: None };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        sheet.sections_ui(ui);
        ui.separator();
        ui.heading("Collision detection");
        detection_ui(ui, session);
    });
    if let Some(purpose) = sheet.dialog {
        files.ask(purpose, session);
    } else if !sheet.edits.is_empty() {
        session.edit(&sheet.edits);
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
        Value::Choice { content: Some(content), .. } => fields_of(content),
        _ => Vec::new(),
    }
}

impl Sheet<'_> {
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
            Value::Group(_) => {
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
        let row = |ui: &mut Ui| {
            let size = [LABEL_WIDTH, ui.spacing().interact_size.y].into();
            ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_size(size);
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
            Some(value) => self.edits.push(Edit::new(path, &value)),
            None => {}
        }
    }
}
