//! The choices for a picture of the view or a time-lapse, and the wait while it is taken.

use bevy_egui::egui::{Context, ProgressBar};
use crownshy_config::wording::count;
use glam::UVec2;

use super::{
    editors::whole_ui,
    fitting,
    text_box::is_readable_ui,
    theme::{heading, hint, main_button},
};
use crate::viewer::session::Session;

const SIZES: [(&str, [u32; 2]); 4] =
    [("Small", [640, 480]), ("Slide", [1920, 1080]), ("Page", [2000, 1500]), ("Square", [1400, 1400])];
/// Every graphics card draws to a picture of this side.
const LARGEST_SIDE: u32 = 4096;
const USUAL_PICTURES: u32 = 30;

#[derive(Clone, Copy, Default)]
pub(super) struct Figure {
    pub is_open: bool,
    pub size: UVec2,
    pub is_on_white: bool,
    /// For a time-lapse.
    pub every_days: Option<u32>,
}

impl Figure {
    pub fn open(&mut self, is_lapse: bool, session: &Session) {
        if self.size == UVec2::ZERO || is_lapse != self.every_days.is_some() {
            self.size = SIZES[usize::from(!is_lapse)].1.into();
        }
        (self.is_open, self.every_days) = (true, is_lapse.then(|| session.day.div_ceil(USUAL_PICTURES)));
    }

    /// Returns whether the user wants it saved.
    pub fn show(&mut self, context: &Context, session: &Session) -> bool {
        let modal = fitting::modal(context, "figure", |ui| {
            ui.set_width(320.0);
            heading(ui, if self.every_days.is_some() { "A time-lapse" } else { "A picture of the view" });
            hint(ui, "The view alone, as you now see it, with its day and a scale bar.");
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
            if let Some(days) = &mut self.every_days {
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
