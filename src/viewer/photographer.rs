//! Pictures of a scene without a window: the app's own view, drawn to an image.

use std::{sync::mpsc, thread, time::Duration};

use bevy::{
    app::PluginsState,
    camera::{RenderTarget, Viewport},
    light::DirectionalLightShadowMap,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
    winit::WinitPlugin,
};
use crownshy_base::error::{Error, Result};
use crownshy_config::Scene;
use crownshy_sim::run::colouring::Colouring;
use crownshy_space::geometry::Aabb;
use crownshy_studies::imaging::{framing, framing::Viewpoint};
use image::{RgbImage, imageops};

use crate::{
    viewer,
    viewer::{
        handout::stamp,
        session::Session,
        view,
        view::{focus::Focus, setting},
    },
};

/// New meshes and materials take some frames to reach the picture.
const SETTLING_FRAMES: usize = 3;
const MOST_FRAMES: usize = 200;
/// Up to this side a picture is drawn twice as large and scaled down, which keeps awns and twigs whole.
const LARGEST_DOUBLED_SIDE: u32 = 2048;

pub(crate) struct Shot {
    pub size: UVec2,
    pub viewpoint: Viewpoint,
    pub zoom: f32,
    pub aim_height_m: Option<f32>,
    pub solar_hour: f64,
    pub copies: bool,
    pub scale_bar: bool,
    pub fills_view: bool,
    pub is_on_white: bool,
    pub hides_roots: bool,
    /// Whether each picture says its day.
    pub is_dated: bool,
    pub colouring: Colouring,
}

impl Shot {
    fn drawn_size(&self) -> UVec2 {
        self.size * if self.size.max_element() <= LARGEST_DOUBLED_SIDE { 2 } else { 1 }
    }
}

pub(crate) struct Photographer {
    app: App,
    shot: Shot,
    camera: Entity,
    target: Handle<Image>,
    distance_m: f32,
}

impl Photographer {
    pub fn new(scene: Scene, shot: Shot) -> Result<Self> {
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let (mut app, mut session) = (App::new(), Session::new(scene, Some(1)));
        viewer::add_renderer(&mut app, plugins)?;
        (session.copies, session.fills_view) = (shot.copies, shot.fills_view);
        (session.style.solar_hour, session.style.shows_litter) = (shot.solar_hour, !shot.is_on_white);
        (session.preferences.hides_roots, session.style.colouring) = (shot.hides_roots, shot.colouring);
        app.insert_resource(session)
            .insert_resource(DirectionalLightShadowMap { size: 2048 })
            .add_plugins(view::scenery_plugin);
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let size = shot.drawn_size();
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        let target =
            images.add(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
        let camera = (setting::camera(&mut images), RenderTarget::from(target.clone()));
        let camera = app.world_mut().spawn(camera).insert(setting::backdrop(0, shot.is_on_white)).id();
        Ok(Self { app, shot, camera, target, distance_m: 1.0 })
    }

    /// Returns the box that holds the plants on that day.
    fn grow_to(&mut self, day: u32) -> Result<Aabb> {
        let mut session = self.app.world_mut().resource_mut::<Session>();
        session.go_to(day);
        while session.growing().is_some() {
            session.advance(0.0);
            thread::sleep(Duration::from_millis(2));
        }
        let failure = session.run.picture.as_ref().and_then(|picture| picture.failure.clone());
        match session.crash().map(str::to_owned).or(failure) {
            Some(failure) => Err(Error::Limit(failure)),
            None => Ok(session.bounds().unwrap_or(Aabb::EMPTY)),
        }
    }

    /// Places the camera where it takes in the plants on all of these days.
    pub fn frame_days(&mut self, days: &[u32]) -> Result<()> {
        let bounds = days
            .iter()
            .try_fold(Aabb::EMPTY, |bounds, &day| self.grow_to(day).map(|today| bounds.union(today)))?;
        let (Shot { size, viewpoint, zoom, aim_height_m, .. }, centre_m) =
            (&self.shot, Vec3::from(bounds.centre()));
        let rotation = viewpoint.rotation();
        self.distance_m =
            framing::distance_m(bounds, rotation, size.x as f32 / size.y as f32, framing::FIELD_OF_VIEW_RAD)
                / zoom;
        let eye_m =
            centre_m.with_y(aim_height_m.unwrap_or(centre_m.y)) + rotation * Vec3::Z * self.distance_m;
        let mut camera = self.app.world_mut().entity_mut(self.camera);
        camera.insert(Transform::from_translation(eye_m).with_rotation(rotation));
        camera.get_mut::<Focus>().into_iter().for_each(|mut focus| focus.distance_m = self.distance_m);
        Ok(())
    }

    /// `None` draws nothing at all.
    fn draw(&mut self, size: Option<UVec2>) {
        if let Some(mut camera) = self.app.world_mut().get_mut::<Camera>(self.camera) {
            camera.is_active = size.is_some();
            camera.viewport = size.map(|physical_size| Viewport { physical_size, ..default() });
        }
        self.app.update();
    }

    pub fn take(&mut self, day: u32) -> Result<RgbImage> {
        self.grow_to(day)?;
        // A software driver takes seconds over a whole picture, so only the frame that is kept has one.
        (1..SETTLING_FRAMES).for_each(|_| self.draw(None));
        self.draw(Some(self.shot.size / 32));
        let (sender, receiver) = mpsc::channel();
        let keep = move |captured: On<ScreenshotCaptured>| _ = sender.send(captured.image.clone());
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(keep);
        let drawn = (0..MOST_FRAMES).find_map(|frame| {
            self.draw((frame == 0).then(|| self.shot.drawn_size()));
            receiver.try_recv().ok()?.try_into_dynamic().ok()
        });
        let drawn =
            drawn.ok_or_else(|| Error::NoWindow("the graphics driver returned no picture".to_owned()))?;
        let mut picture = imageops::thumbnail(&drawn.into_rgb8(), self.shot.size.x, self.shot.size.y);
        if self.shot.scale_bar {
            stamp::scale(&mut picture, self.distance_m, self.shot.is_on_white);
        }
        if self.shot.is_dated {
            stamp::caption(&mut picture, &format!("Day {day}"), self.shot.is_on_white);
        }
        Ok(picture)
    }

    pub fn warnings(&self) -> &[String] {
        self.app.world().resource::<Session>().run.picture.as_ref().map_or(&[], |picture| &picture.warnings)
    }
}
