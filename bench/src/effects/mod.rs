//! The `effects` suite: what materials and light add to a game's frames.

mod lamps;

use anyhow::{Context, Result, ensure};
use tilewright as library;
use tilewright::{Barrier, Barriers, Camera, Light, Lighting, Map, Material};

use self::lamps::{AMBIENT, COLOR, Lamps, RADIUS_IN_CELLS, ZOOM};
use crate::corpus::MANA_WORLD_TOWN;
use crate::games::{Pan, Track, lakes, race};
use crate::host::{Host, SCREEN};
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::ratio;
use crate::world_files::WorldFiles;

pub fn run(files: &WorldFiles, report: &mut Report) -> Result<()> {
    let (host, camera) = (Host::new()?, *Camera::new(SCREEN).set_zoom(ZOOM));
    report.figure("material_cost", AtMost(2.0), || {
        let mut map = lakes(files, false)?;
        let [ground, details] = [0, 1].map(|place| map.layers()[place].id());
        map.remove_layer(details)?;
        let track = Track::within(&map, camera)?;
        let without = Pan::new(&host, &map, track);
        map.layer_mut(ground).set_materials([Material::built_in("water")?])?;
        cost(&host, ("water", Pan::new(&host, &map, track)), without, |_| {})
    })?;
    report.figure("still_lights_cost", AtMost(2.0), || {
        let map = tilewright::load(MANA_WORLD_TOWN.find()?)?;
        let (lamps, track) = (Lamps::all_over(&map, 1000).context("no walls")?, Track::within(&map, camera)?);
        let (mut lit, mut lighting) = (Pan::new(&host, &map, track), night(&lamps));
        lighting.lights_mut().extend(lamps.homes.iter().map(|&at| light(&map, at)));
        lit.ours.view.set_lighting(lighting);
        cost(&host, ("lit", lit), Pan::new(&host, &map, track), |_| {})
    })?;
    report.figure("moving_lights_cost", AtMost(3.0), || {
        let map = tilewright::load(MANA_WORLD_TOWN.find()?)?;
        let (lamps, track) = (
            Lamps::in_view(&map, SCREEN, 64).context("no walls")?,
            Track::still(*{ camera }.set_center(map.start())),
        );
        let mut lit = Pan::new(&host, &map, track);
        lit.ours.view.set_lighting(night(&lamps));
        cost(&host, ("lit", lit), Pan::new(&host, &map, track), |pan| {
            let lights = lamps.at(pan.ours.time).map(|at| light(&map, at)).collect();
            *pan.ours.view.lighting_mut().expect("it is lit").lights_mut() = lights;
        })
    })
}

fn night(lamps: &Lamps) -> Lighting {
    Lighting::new(AMBIENT).shadows(&Barriers::default().layer(lamps.walls, Barrier::OPAQUE))
}

fn light(map: &Map, position: tilewright::MapPoint) -> Light {
    Light::new(position, COLOR, RADIUS_IN_CELLS * f64::from(map.cell_size()[0]))
}

/// Frames with an effect over frames without. `step` comes before each of the first.
fn cost(
    host: &Host,
    (name, mut with): (&str, Pan),
    mut without: Pan,
    mut step: impl FnMut(&mut Pan),
) -> Result<(f64, String)> {
    let mut frame = || {
        step(&mut with);
        with.frame();
    };
    let pictures = [&mut frame as &mut dyn FnMut(), &mut || without.frame()].map(|frame| {
        frame();
        host.picture()
    });
    let [first, second] = pictures;
    ensure!(first? != second?, "the effect changes no pixel");
    let [with, without] = race([&mut frame, &mut || without.frame()]);
    Ok(ratio((name, with), ("plain", without)))
}
