//! A species' parameters: the few that change it most, and then all that act on it.

use bevy_egui::egui::Ui;
use crownshy_config::schema::{Prominence, Setting};

use super::{
    dialogs::{Dialogs, Purpose},
    form::{Asked, Form, answer, fields_of, join},
    scene_tab::planting_ui,
    search::Search,
    theme::heading,
};
use crate::viewer::session::Session;

fn basics_ui(ui: &mut Ui, form: &mut Form, group: &dyn Setting, path: &str) {
    for (about, field) in fields_of(group) {
        let path = join(path, about.name);
        match about.prominence {
            _ if !form.applies(&path) => {}
            Prominence::Basic => form.row_ui(ui, &about, field, &path),
            Prominence::Normal => basics_ui(ui, form, field, &path),
            Prominence::Minor | Prominence::FileOnly => {}
        }
    }
}

pub(super) fn species_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
    let search = Search::ui(ui, session);
    planting_ui(ui, session);
    let (mut form, planting) = (Form::of(session), session.planting);
    let (species, path) = (&*form.scene.crops[planting].species, format!("plantings.{planting}.parameters"));
    if let Some(search) = search {
        search.results_ui(ui, &mut form);
    } else {
        heading(ui, &format!("{}: the basics", form.scene.planting_name(planting)));
        ui.push_id("basics", |ui| basics_ui(ui, &mut form, species, &path));
        heading(ui, "All its parameters");
        form.fields_ui(ui, species, &path, &[]);
        if ui
            .button("Save the species as…")
            .on_hover_text("Write a species file with these values, for other scenes to use")
            .clicked()
        {
            form.asked = Some(Asked::File(Purpose::SaveSpecies { planting }));
        }
    }
    answer(ui, form.asked, session, dialogs);
}
