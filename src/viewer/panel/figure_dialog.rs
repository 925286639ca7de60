//! The choices for a picture of the view, a photograph or a time-lapse, and the wait while it is taken.

use std::path::PathBuf;

use bevy_egui::egui::{Context, ProgressBar, Ui};
use crownshy_config::wording::count;
use glam::UVec2;

use super::{
    editors::whole_ui,
    fitting,
    text_box::is_readable_ui,
    theme::{heading, hint, main_button},
};
use crate::viewer::session::{Exposure, Session};

const SIZES: [(&str, [u32; 2]); 4] =
    [("Small", [640, 480]), ("Slide", [1920, 1080]), ("Page", [2000, 1500]), ("Square", [1400, 1400])];
/// Every graphics card draws to a picture of this side.
const LARGEST_SIDE: u32 = 4096;
const USUAL_PICTURES: u32 = 30;

/// The paths for each pixel, and the share of the sky that is cloud.
const QUALITIES: [(&str, u32); 3] = [("Draft", 4), ("Good", 12), ("Fine", 48)];
const SKIES: [(&str, f32); 3] = [("Clear", 0.0), ("Some cloud", 0.3), ("Overcast", 1.0)];

/// An index in one of those lists.
#[derive(Clone, Copy)]
struct Grade(usize);

impl Default for Grade {
    /// The middle one.
    fn default() -> Self {
        Self(1)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum FigureKind {
    #[default]
    View,
    Photograph,
    TimeLapse,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Figure {
    pub is_open: bool,
    pub kind: FigureKind,
    pub size: UVec2,
    is_on_white: bool,
    every_days: u32,
    quality: Grade,
    sky: Grade,
}

fn one_of_ui<const N: usize>(ui: &mut Ui, label: &str, Grade(chosen): &mut Grade, names: [&str; N]) {
    ui.horizontal(|ui| {
        ui.label(label);
        names.into_iter().enumerate().for_each(|(index, name)| _ = ui.selectable_value(chosen, index, name));
    });
}

impl Figure {
    pub fn open(&mut self, kind: FigureKind, session: &Session) {
        if self.size == UVec2::ZERO || kind != self.kind {
            self.size = SIZES[usize::from(kind == FigureKind::View)].1.into();
        }
        (self.is_open, self.kind, self.every_days) = (true, kind, session.day.div_ceil(USUAL_PICTURES));
    }

    pub fn save(self, path: PathBuf, session: &mut Session) {
        let Self { size, is_on_white, .. } = self;
        match self.kind {
            FigureKind::View => session.start_shoot(path, size, is_on_white, None),
            FigureKind::TimeLapse => session.start_shoot(path, size, is_on_white, Some(self.every_days)),
            FigureKind::Photograph => {
                let (samples, cloud_share) = (QUALITIES[self.quality.0].1, SKIES[self.sky.0].1);
                session.export_photograph(Exposure { size, is_on_white, cloud_share, samples }, path)
            }
        }
    }

    /// Returns whether the user wants it saved.
    pub fn show(&mut self, context: &Context, session: &Session) -> bool {
        let modal = fitting::modal(context, "figure", |ui| {
            ui.set_width(320.0);
            let as_seen = "The view alone, as you now see it, with its day and a scale bar.";
            let (title, meaning) = match self.kind {
                FigureKind::View => ("A picture of the view", as_seen),
                FigureKind::Photograph => (
                    "A photograph",
                    "The edited run from where the camera stands, with real light and finer leaves. It may take minutes, and you can work on meanwhile.",
                ),
                FigureKind::TimeLapse => ("A time-lapse", as_seen),
            };
            heading(ui, title);
            hint(ui, meaning);
            ui.horizontal(|ui| {
                SIZES
                    .into_iter()
                    .for_each(|(name, size)| _ = ui.selectable_value(&mut self.size, size.into(), name))
            });
            ui.horizontal(|ui| {
                for (side, name) in self.size.as_mut().iter_mut().zip(["Width", "Height"]) {
                    let label = ui.label(name).id;
                    whole_ui(ui, (label, name), side, [64, LARGEST_SIDE]);
                }
                ui.label("pixels");
            });
            ui.checkbox(&mut self.is_on_white, "On white, without soil or sky");
            if self.kind == FigureKind::Photograph {
                one_of_ui(ui, "Sky", &mut self.sky, SKIES.map(|sky| sky.0));
                one_of_ui(ui, "Quality", &mut self.quality, QUALITIES.map(|quality| quality.0));
            }
            if self.kind == FigureKind::TimeLapse {
                let days = &mut self.every_days;
                ui.horizontal(|ui| {
                    let name = "Days between pictures";
                    let label = ui.label(name).id;
                    whole_ui(ui, (label, name), days, [1, session.day]);
                });
                hint(
                    ui,
                    format!(
                        "{}, from sowing up to day {}.",
                        count(session.day.div_ceil(*days) as usize, "picture"),
                        session.day
                    ),
                );
            }
            let is_readable = is_readable_ui(ui);
            ui.horizontal(|ui| {
                [main_button(ui, "Save…").clicked() && is_readable, ui.button("Cancel").clicked()]
            })
            .inner
        });
        self.is_open = modal.inner == [false; 2] && !modal.should_close();
        modal.inner[0]
    }
}

pub(super) fn waiting_ui(context: &Context, session: &mut Session, last_day: u32) {
    let modal = fitting::modal(context, "taking", |ui| {
        ui.add(
            ProgressBar::new(session.day as f32 / last_day as f32)
                .desired_width(240.0)
                .text(format!("Drawing day {}", session.day)),
        );
        ui.button("Cancel").clicked()
    });
    if modal.inner {
        session.stop_shoot();
    }
}
