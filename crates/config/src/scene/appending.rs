//! One more event in a scene, for a run that is steered day by day. No file and no earlier event is read again.

use std::sync::Arc;

use crownshy_base::error::{Error, Result};

use super::{Ground, Scene};
use crate::{
    Action, Edit,
    events::Event,
    schema::{About, Mistake, Setting},
    soil::StatedSoil,
    syntax::Node,
};

/// Where in a scene's text the next event goes.
#[derive(Clone, Debug)]
pub(super) struct EventsEnd {
    index: usize,
    /// A comma, and the line break and indent that the last event has.
    separator: String,
}

impl Scene {
    /// The scene that its text gives with the event at the end of its list. `action` is RON.
    pub fn with_event(&self, day: u32, action: &str) -> Result<Self> {
        let index = self.settings.events.len();
        let edit = Edit::new(&format!("events.{index}"), &format!("(day: {day}, action: {action})"));
        let blame = |mistake| self.document.blame(mistake, std::slice::from_ref(&edit));
        let mut event = Event::default();
        event
            .read(Node::known_valid(&edit.value), &About::NOTHING)
            .map_err(|mistake| blame(mistake.under(&edit.path)))?;

        let (mut scene, is_a_change) = (self.clone(), matches!(event.action, Action::Set(_)));
        let earlier_warnings = Vec::from_iter(self.own_warnings());
        scene.warnings.retain(|warning| !earlier_warnings.contains(warning));
        scene.settings.events.push(event);
        scene.settings.date_events().and_then(|()| scene.check_events(index)).map_err(blame)?;
        if is_a_change {
            scene.plan_revisions(day).map_err(blame)?;
        } else {
            scene.renew_ground(blame)?;
        }
        scene.warnings.extend(scene.own_warnings());
        scene.write_event(edit)?;
        Ok(scene)
    }

    /// From the layers that it has, and not from their file.
    fn renew_ground(&mut self, blame: impl Fn(Mistake) -> Error) -> Result<()> {
        let Some(ground) = self.ground.clone() else { return Ok(()) };
        let stated = self.settings.soil.replace(StatedSoil(ground.soil.clone()));
        let renewed = Ground::load(
            &*self.host.files,
            (&self.settings, &self.document),
            (ground.fallow.clone(), self.ground_m2),
            &self.tabled,
            blame,
        );
        (self.settings.soil, self.ground) = (stated, renewed?.map(Arc::new));
        Ok(())
    }

    /// The text is searched only for the first one.
    fn write_event(&mut self, edit: Edit) -> Result<()> {
        let document = Arc::make_mut(&mut self.document);
        if let Some(EventsEnd { index, separator }) = &mut self.events_end {
            let entry = format!("{separator}{}", edit.value);
            document.text.insert_str(*index, &entry);
            *index += entry.len();
            return Ok(());
        }
        match document.states("events") {
            true => document.apply(&edit)?,
            false => document.apply(&Edit::new("events", &format!("[\n    {},\n]", edit.value)))?,
        }
        self.events_end = document.node(&edit.path).map(|event| {
            let span = event.span(&document.text);
            let before = &document.text[..span.start];
            let gap = &before[before.trim_end().len()..];
            EventsEnd { index: span.end, separator: format!(",{}", if gap.is_empty() { " " } else { gap }) }
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACTIONS: [&str; 7] = [
        "Irrigate(mm: 20)",
        "Set(path: \"co2_ppm\", value: 700)",
        "Fertilise(nitrogen_g_m2: 3)",
        "Set(path: \"plantings.0.parameters.branches.chance\", value: 0.1)",
        "Prune(organ: 3)",
        "Tie()",
        "Set(path: \"weather.tmax_c\", value: 31)",
    ];

    #[test]
    fn an_added_event_gives_the_scene_that_its_text_does() {
        let later = "(day: 5, action: Set(path: \"soil_reflectance\", value: 0.3))";
        for (soil, events) in [
            ("None", None),
            ("Loam", Some("[]".to_owned())),
            ("Loam", Some(format!("[{later}]"))),
            ("None", Some(format!("[\n    {later} // a note, [\n]"))),
        ] {
            let mut scene = Scene::default_on(&crownshy_native::host());
            scene.set("weather", "Constant(tmin_c: 17, tmax_c: 28, srad_mj_m2: 21, rain_mm: 2)").unwrap();
            scene.set("soil", soil).unwrap();
            events.inspect(|events| scene.set("events", events).unwrap());
            let mut edited = scene.clone();
            for (day, action) in [1, 2, 2, 2, 6, 7, 8].into_iter().zip(ACTIONS) {
                scene = scene.with_event(day, action).unwrap();
                edited.put_event(None, day, action).unwrap();
                assert_eq!(scene.text(), edited.text());
                assert_eq!((&scene.settings, &scene.ground), (&edited.settings, &edited.ground));
                assert_eq!(scene.warnings, edited.warnings);
                for day in 1..10 {
                    let [ours, theirs] = [&scene, &edited].map(|scene| {
                        let scene = scene.on_day(day);
                        (&scene.settings, &scene.weather, &scene.crops[0].species)
                    });
                    assert!(ours == theirs, "on day {day}, after {action}");
                }
            }
        }
    }

    #[test]
    fn a_bad_event_is_refused_as_an_edit_refuses_it() {
        let scene = Scene::default_on(&crownshy_native::host()).with_event(1, "Harvest()").unwrap();
        for action in ["Thin(plant: 4)", "Irigate(mm: 2)", "Top(", "Set(path: \"co2_ppm\", value: -1)"] {
            let [ours, theirs] =
                [scene.with_event(2, action).map(drop), scene.clone().put_event(None, 2, action)];
            assert_eq!(ours.unwrap_err().to_string(), theirs.unwrap_err().to_string());
        }
    }
}
