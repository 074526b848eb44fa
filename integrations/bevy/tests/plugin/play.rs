//! Playing a game by its keys, at a fixed number of frames to a second.

use std::path::Path;
use std::time::Duration;

use bevy::app::Plugins;
use bevy::camera::RenderTarget;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput, NativeKey};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_tilewright::TilemapLevels;

use crate::offscreen::{self, Offscreen};

/// Drawing takes most of a test's time, so the game's cameras are on only for [`Offscreen::screenshot`].
pub fn start<M>(game: impl Plugins<M>, frame: Duration) -> Offscreen {
    let (mut app, assets) =
        (App::new(), AssetPlugin { watch_for_changes_override: Some(false), ..default() });
    app.add_plugins(offscreen::plugins().set(assets).disable::<bevy::winit::WinitPlugin>()).add_plugins(game);
    let clear = app.world().resource::<ClearColor>().clone();
    let mut game = Offscreen::new(app, [1280, 720]);
    game.app.insert_resource(clear).insert_resource(TimeUpdateStrategy::ManualDuration(frame)).update();
    let camera = game.camera();
    let target = game.app.world_mut().spawn(camera).take::<RenderTarget>().unwrap();
    for camera in game.all::<With<Camera>>() {
        match game.entity(camera).contains::<RenderTarget>() {
            true => _ = game.entity(camera).insert(target.clone()),
            false => game.entity(camera).despawn(),
        }
    }
    game.set_cameras(false);
    game
}

impl Offscreen {
    fn set_cameras(&mut self, is_active: bool) {
        self.all::<With<Camera>>()
            .into_iter()
            .for_each(|it| self.get_mut::<Camera>(it).is_active = is_active);
    }

    /// The picture is also saved, to look at.
    pub fn screenshot(&mut self, name: &str) -> image::RgbaImage {
        self.app.world_mut().resource_mut::<Time<Virtual>>().pause();
        self.set_cameras(true);
        self.settle();
        self.until("the levels in view have loaded", |game| {
            game.all::<With<TilemapLevels>>()
                .into_iter()
                .all(|it| !game.get::<TilemapLevels>(it).is_loading())
        });
        let picture = self.settled();
        picture.save(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("png")).unwrap();
        self.set_cameras(false);
        self.app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        picture
    }

    fn send(&mut self, keys: &[KeyCode], state: ButtonState) {
        for &key_code in keys {
            let (logical_key, window) = (Key::Unidentified(NativeKey::Unidentified), Entity::PLACEHOLDER);
            self.app.world_mut().write_message(KeyboardInput {
                key_code,
                logical_key,
                state,
                text: None,
                repeat: false,
                window,
            });
        }
    }

    /// Holds keys down until something has happened.
    #[track_caller]
    pub fn hold(&mut self, keys: &[KeyCode], what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        self.send(keys, ButtonState::Pressed);
        let mut frames = 0..400;
        while {
            self.app.update();
            !is_done(self)
        } {
            assert!(frames.next().is_some(), "gave up waiting until {what}");
        }
        self.send(keys, ButtonState::Released);
    }

    pub fn hold_for(&mut self, keys: &[KeyCode], frames: u32) {
        let mut frames = 1..frames;
        self.hold(keys, "the frames are over", |_| frames.next().is_none());
    }

    pub fn position<C: Component>(&mut self) -> Vec2 {
        let [entity] = self.all::<With<C>>()[..] else {
            panic!("not just one entity has {}", ShortName::of::<C>())
        };
        self.get::<Transform>(entity).translation.xy()
    }
}
