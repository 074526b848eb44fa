//! Compiling pipelines ahead of time.

use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Blend, Camera, CellRect, Color, Filter, GridKind, LayerKind, Map, MapPoint, Sprite, Sprites,
};

use crate::support::Gpu;
use crate::support::town::{Town, blotches};

#[test]
fn after_warming_up_no_zoom_compiles_a_pipeline() {
    let settings = [
        (GridKind::Orthogonal, Filter::Nearest, 0.0),
        (GridKind::Isometric, Filter::Smooth, 0.0),
        (GridKind::Orthogonal, Filter::Smooth, 0.3),
    ];
    for (mut gpu, (grid, filter, rotation)) in
        settings.into_iter().filter_map(|it| Some((Gpu::all().next()?, it)))
    {
        let (Town { mut map, layers, .. }, mut sprites) = (Town::new(grid, 1), Sprites::new());
        let fog = map.add_layer("fog", LayerKind::Colors);
        map.layer_mut(fog).set_blend(Blend::Multiply).fill(CellRect::new(0, 0, 9, 9), Color::WHITE).unwrap();
        map.layer_mut(layers[2]).set_y_sorted(true);
        let (image, center) = (blotches(&mut Rng::with_seed(1), [8, 8], &[255]), MapPoint::new(40.0, 40.0));
        let sprite = Sprite::new(sprites.add_image(&image).unwrap(), center);
        sprites.layer_mut(layers[2]).push(sprite);
        sprites.layer_mut(fog).push(sprite.with_scale([0.4; 2]));

        let mut camera = *Camera::new([64, 48]).set_center(center).set_filter(filter).set_rotation(rotation);
        gpu.renderer.warm_up(&gpu.device, &gpu.view, &map, &sprites, &camera).unwrap();
        assert!(gpu.renderer.stats().pipelines_compiled > 0);
        for zoom in (0..36).map(|step| (2.0 - f64::from(step) / 5.0).exp2()) {
            gpu.renderer.begin_frame(Duration::ZERO);
            gpu.renderer
                .prepare(&gpu.device, &gpu.queue, &mut gpu.view, &map, &sprites, camera.set_zoom(zoom))
                .unwrap();
            assert_eq!(gpu.renderer.stats().pipelines_compiled, 0, "{grid:?}, {filter:?}, at {zoom}");
        }
    }
}

#[test]
fn a_map_with_no_art_warms_up_once() {
    let (map, camera) = (Map::new([8, 8]).unwrap(), Camera::new([8, 8]));
    for mut gpu in Gpu::all() {
        let compiled = [(); 2].map(|()| {
            gpu.renderer.begin_frame(Duration::ZERO);
            gpu.renderer.warm_up(&gpu.device, &gpu.view, &map, &Sprites::new(), &camera).unwrap();
            gpu.renderer.stats().pipelines_compiled
        });
        assert!(compiled[0] > 0 && compiled[1] == 0, "{compiled:?}");
    }
}
