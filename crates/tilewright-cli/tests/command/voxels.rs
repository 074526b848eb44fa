//! `render --voxels`.

use crate::render::Project;

#[test]
fn the_demo_has_sky_above_and_land_below_and_can_be_cut_open() {
    let (project, args) = (Project::new(), "demo --voxels --fit 200x120 --radius 120 --background none");
    let picture = project.render(args);
    assert_eq!(picture.dimensions(), (200, 120));
    assert!((0..200).all(|x| picture[(x, 0)][3] == 0 && picture[(x, 119)][3] > 200));
    // The lowest layer is all stone.
    let cut = project.render(&format!("{args} --cutoff 1 --look 0,-90"));
    assert!(cut.pixels().all(|pixel| pixel[3] > 200 && pixel[0].abs_diff(pixel[1]) < 8));
}

#[test]
fn a_map_of_tile_layers_is_blocks() {
    let picture = Project::new().render("map.toml --voxels --fit 40x40 --eye 1,1,3 --look 0,-90");
    assert_eq!(
        [(10, 10), (30, 10), (30, 30)].map(|at| picture[at].0),
        [0, 1, 0].map(|at| crate::render::COLORS[at])
    );
}

#[test]
fn what_blocks_cannot_do_is_refused() {
    let project = Project::new();
    let command = |args: &str| project.command(&format!("render demo -o out.png {args}"));
    for (args, status, cause) in [
        ("--voxels --backend cpu", 1, "needs a GPU adapter"),
        ("--voxels --fit 9000x10", 1, "at most"),
        ("--voxels --level one", 1, "no levels"),
        ("--voxels --scale 2", 2, "--scale"),
        ("--voxels --eye 1,2", 2, "3 numbers"),
        ("--voxels --look nan,0", 2, "2 numbers"),
        ("--voxels --radius 0", 2, "--radius"),
        ("--cutoff 3", 2, "--voxels"),
    ] {
        let message = project.refusal(command(args), status);
        assert!(message.contains(cause), "{args}: {message}");
    }
    let mut without_adapter = command("--voxels");
    without_adapter.env("WGPU_BACKEND", "noop");
    assert!(project.refusal(without_adapter, 1).contains("needs a GPU adapter"));
}
