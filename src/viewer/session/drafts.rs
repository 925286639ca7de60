//! An event, support, model, lamp or planting that is being added or changed. It is tried on a copy of the scene,
//! which checks it and shows it in the view, and nothing regrows until it is kept.

use glam::{Vec2, Vec3};

use super::{Session, Tab};
use crate::{
    collision::Probe,
    config::{Collisions, Edit, Event, Scene, UpAxis, to_ron},
    error::{Error, Result},
    formats::obj::Model,
    geometry::Aabb,
    native::host,
};

/// A model whose longest side is more than this is not in metres.
const LONGEST_MODEL_M: f64 = 12.0;
/// The scales of centimetres and millimetres.
const LIKELY_SCALES: [f64; 3] = [1.0, 0.01, 0.001];

pub(in crate::viewer) struct Draft {
    pub list: &'static str,
    pub index: usize,
    pub is_new: bool,
    pub trial: Scene,
    /// What the camera takes in for it. A drag leaves that alone.
    pub framed: Option<Aabb>,
}

impl Draft {
    pub fn path(&self) -> String {
        format!("{}.{}", self.list, self.index)
    }

    pub fn event(&self) -> Option<&Event> {
        self.trial.settings.events.get(self.index).filter(|_| self.list == "events")
    }

    /// The point by which it is moved, if it has a place.
    pub fn place_m(&self) -> Option<Vec3> {
        let settings = &self.trial.settings;
        match self.list {
            "obstacles" => Some(settings.obstacles[self.index].position_m.into()),
            "lamps" => Some(settings.lamps[self.index].position_m.into()),
            "plantings" => Some(&settings.plantings[self.index])
                .map(|own| Vec3::new(own.offset_m[0], own.height_m, own.offset_m[1])),
            _ => None,
        }
    }

    pub fn bounds(&self) -> Option<Aabb> {
        let placed = self.trial.placed(self.index).filter(|_| self.list == "obstacles");
        match placed.and_then(|(model, placement)| model.bounds(placement)) {
            Some(corners) => Some(Aabb::around(corners.map(|corner| corner.as_vec3().into()))),
            None => self.place_m().map(|place_m| Aabb::around([place_m.into()])),
        }
    }
}

impl Session {
    /// The day of the picture, which is what the user is pointing at.
    fn day_seen(&self) -> u32 {
        self.run.picture.as_ref().map_or(self.day, |picture| picture.frame().figures.day)
    }

    fn show_draft(&mut self, list: &'static str, index: usize, trial: Scene, is_new: bool) {
        let draft = Draft { list, index, is_new, trial, framed: None };
        (self.draft, self.playing) = (Some(Draft { framed: draft.bounds(), ..draft }), false);
        self.show_tab(Tab::Work);
    }

    pub fn open_item(&mut self, list: &'static str, index: usize) {
        self.show_draft(list, index, Scene::clone(self.scene()), false);
    }

    /// `item` gives its RON for a spot. If the marked one is taken, it goes beside the plants.
    fn begin(&mut self, list: &'static str, first: &[Edit], item: impl Fn(Vec2) -> String) {
        let index = self.scene().list_in_words(list).len();
        let beside_m =
            Vec2::new((self.bounds().map_or(0.0, |bounds| bounds.max.x) * 10.0 + 3.0).round() / 10.0, 0.0);
        let tried = |spot_m: Vec2| {
            let mut trial = self.scene().edited(first)?;
            trial.put_item(list, index, &item(spot_m)).map(|()| trial)
        };
        let outcome = tried(self.spot_m)
            .or_else(|_| tried(beside_m))
            .map(|trial| self.show_draft(list, index, trial, true));
        self.report_edit(outcome);
    }

    /// `action` is RON.
    pub fn begin_event(&mut self, action: &str) {
        let day = self.day_seen();
        self.begin("events", &[], |_| format!("(day: {day}, action: {action})"));
    }

    pub fn begin_lamp(&mut self) {
        let height_m = (self.bounds().map_or(0.0, |bounds| bounds.max.y) * 10.0 + 6.0).round() / 10.0;
        self.begin("lamps", &[], |Vec2 { x, y }| {
            format!("(position_m: ({x:?}, {height_m:?}, {y:?}), par_umol_s: 500.0)")
        });
    }

    pub fn begin_planting(&mut self, species: &str) {
        let scene = self.scene().clone();
        let date = scene.settings.sowing + chrono::Days::new((self.day_seen().max(1) - 1).into());
        let sowing = if self.edits.from_today { format!(", sowing: \"{date}\"") } else { String::new() };
        // A tile that took its size from its one planting must now state it.
        let period = scene.period_m.map(|period_m| Edit::to("period_m", &period_m.to_array()));
        let species = to_ron(&species.to_owned());
        self.begin("plantings", period.as_slice(), |Vec2 { x, y }| {
            format!(
                "(species: {species}, layout: Single(x_m: 0.0, z_m: 0.0), offset_m: ({x:?}, {y:?}){sowing})"
            )
        });
    }

    /// `more` is RON for further fields, each after a comma.
    pub fn begin_obstacle(&mut self, model: &str, height_m: f32, more: &str) {
        let (model, since) = (
            to_ron(&model.to_owned()),
            self.edits.from_today.then(|| format!(", from_day: {}", self.day_seen() + 1)),
        );
        let since = since.unwrap_or_default();
        self.begin("obstacles", &[], |Vec2 { x, y }| {
            format!("(model: {model}, position_m: ({x:?}, {height_m:?}, {y:?}){more}{since})")
        });
    }

    /// A user's own model starts at the first likely scale that makes it no larger than a house, and above the ground.
    pub fn begin_model(&mut self, path: &std::path::Path, up: UpAxis) {
        let begun = Model::read_surface(&host(), path).map(|model| {
            let [low, high] = model.bounds(&glam::DAffine3::from_quat(up.upright())).unwrap_or_default();
            let longest = (high - low).max_element();
            let scale = LIKELY_SCALES
                .into_iter()
                .find(|scale| scale * longest <= LONGEST_MODEL_M)
                .unwrap_or(LONGEST_MODEL_M / longest);
            (scale, (-1e3 * scale * low.y).round().max(0.0) as f32 / 1e3 + 0.0)
        });
        match begun {
            Ok((scale, height_m)) => self.begin_obstacle(
                &path.to_string_lossy(),
                height_m,
                &format!(", scale: {scale:?}, up: {up:?}"),
            ),
            Err(error) => _ = self.report(Err(error), None),
        }
    }

    pub fn edit_draft(&mut self, edits: &[Edit]) {
        let Some(draft) = &mut self.draft else { return };
        let (day, outcome) = (draft.event().map(|event| event.day), draft.trial.edit(edits));
        draft.framed = draft.bounds();
        if let Some(day) = draft.event().map(|event| event.day).filter(|new| Some(*new) != day) {
            self.go_to(day);
        }
        self.report_edit(outcome);
    }

    pub fn move_draft(&mut self, spot_m: Vec2) {
        let Some((draft, place_m)) =
            self.draft.as_mut().and_then(|draft| draft.place_m().map(|place_m| (draft, place_m)))
        else {
            return;
        };
        let edit = match draft.list {
            "plantings" => Edit::to(&format!("{}.offset_m", draft.path()), &spot_m.to_array()),
            _ => Edit::to(&format!("{}.position_m", draft.path()), &[spot_m.x, place_m.y, spot_m.y]),
        };
        let outcome = draft.trial.edit(&[edit]);
        self.report_edit(outcome);
    }

    /// An obstacle that is put in place tomorrow is tested against today's plants at once.
    fn check_room(&self, draft: &Draft) -> Result<()> {
        let obstacle = draft.trial.settings.obstacles.get(draft.index).filter(|_| draft.list == "obstacles");
        let (Some(picture), Some(obstacle)) =
            (&self.run.picture, obstacle.filter(|own| own.from_day == self.day_seen() + 1))
        else {
            return Ok(());
        };
        let (then, mut probe) = (draft.trial.on_day(obstacle.from_day), Probe::default());
        let space = picture.frame().space(then);
        if then.settings.collisions != Collisions::Off
            && space.bodies().any(|organ| then.obstacles.surfaces.block(&space.rules, &mut probe, organ, &[]))
        {
            return Err(Error::input(
                &obstacle.model,
                "there it would touch a plant; choose another spot, or an earlier day",
            ));
        }
        Ok(())
    }

    pub fn keep_draft(&mut self) {
        let Some(draft) = self.draft.take() else { return };
        if !self.report(self.check_room(&draft), None) {
            self.draft = Some(draft);
            return;
        }
        let obstacle = draft.trial.settings.obstacles.get(draft.index).filter(|_| draft.list == "obstacles");
        self.go_to(self.day.max(obstacle.map_or(1, |obstacle| obstacle.from_day)));
        self.change(None, |scene| {
            *scene = draft.trial;
            Ok(())
        });
    }

    pub fn remove(&mut self, list: &str, index: usize) {
        if list == "plantings" && self.edits.from_today {
            return self.begin_event(&format!("Clear(planting: {index})"));
        }
        self.change(None, |scene| {
            if list == "plantings" && index + 1 < scene.crops.len() && !scene.settings.events.is_empty() {
                let problem = "they name plants by number, and the numbers would shift; remove the events first, or clear the planting from a day on";
                return Err(Error::input("events", problem));
            }
            scene.remove(list, index)
        });
    }
}
