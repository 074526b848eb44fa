//! An output never replaces an input, keeps its permissions, and appears whole or not at all.

use std::fs;

use crate::files::{save_linked, world};

#[test]
fn no_output_replaces_a_file_of_any_level() {
    let project = world();
    save_linked(&project, "linked.tilewright", "cave.png");
    project
        .write("art.toml", "tile_size = 8\nterrain = [{ name = 'a', image = 'cave.png', layout = 'plain' }]");
    fs::create_dir(project.path("sub")).unwrap();
    fs::hard_link(project.path("cave.png"), project.path("hard.png")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../cave.png", project.path("sub/soft.png")).unwrap();
    let (art, saved) =
        (fs::read(project.path("cave.png")).unwrap(), fs::read(project.path("linked.tilewright")).unwrap());
    let refuses = |args: &str| {
        let message = project.refusal(project.command(args), 1);
        assert!(message.contains("the map uses this file"), "{args}: {message}");
    };
    for output in
        ["cave.png", "sub/../cave.png", "hard.png"].into_iter().chain(cfg!(unix).then_some("sub/soft.png"))
    {
        for command in [
            "render w.world --level town -o",
            "render w.world --level town --voxels -o",
            "render linked.tilewright -o",
            "path w.world --level town --from 0,0 --to 1,0 -o",
            "terrain art.toml -o",
            "terrain art.toml --preview",
        ] {
            refuses(&format!("{command} {output}"));
        }
    }
    refuses("import linked.tilewright --region 0,0,8,8 --force -o ./linked.tilewright");
    // A level that cannot be loaded still has its image.
    project.write("cave.tmx", &crate::files::tmx("cave.png", "<layer><data encoding='csv'>x</data></layer>"));
    refuses("render w.world --level town -o cave.png");
    assert!(fs::read(project.path("cave.png")).unwrap() == art);
    assert!(fs::read(project.path("linked.tilewright")).unwrap() == saved);
}

#[test]
fn tiles_replaces_no_file_of_another_level() {
    let project = world();
    assert!(project.run("tiles w.world --level town -o site").status.success());
    project.write("cave.tmx", &crate::files::tmx("site/0/0/0.png", ""));
    let message =
        project.refusal(project.command("tiles w.world --level town -o site --background #123456"), 1);
    assert!(message.contains("the map uses this file"), "{message}");
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use signal_hook::consts::{SIGINT, SIGTERM};

    use crate::render::Project;

    #[test]
    fn outputs_keep_their_permissions_and_links() {
        let project = Project::new();
        let mode = |name: &str| fs::metadata(project.path(name)).unwrap().permissions().mode() & 0o7777;
        for (command, output) in [
            ("render map.toml", "a.png"),
            ("path map.toml --from 0,0 --to 1,0", "b.png"),
            ("terrain demo meadow", "c.png"),
            ("import map.toml --force", "d.tilewright"),
        ] {
            let write = |name: &str| {
                assert!(project.run(&format!("{command} -o {name}")).status.success(), "{command}")
            };
            write(output);
            assert_eq!(mode(output), mode("map.toml"), "{command}");
            let link = format!("link-{output}");
            symlink(output, project.path(&link)).unwrap();
            for (name, wanted) in [(output, 0o600), (&link, 0o664)] {
                fs::set_permissions(project.path(output), PermissionsExt::from_mode(wanted)).unwrap();
                write(name);
                assert_eq!(mode(output), wanted, "{command}");
            }
            assert!(project.path(&link).is_symlink());
        }
        fs::write(project.path("d.tilewright"), "").unwrap();
        fs::set_permissions(project.path("d.tilewright"), PermissionsExt::from_mode(0o600)).unwrap();
        assert!(project.run("import map.toml --force -o d.tilewright").status.success());
        assert_eq!(mode("d.tilewright"), 0o600, "an empty file has permissions too");
        fs::remove_file(project.path("a.png")).unwrap();
        assert!(project.run("render map.toml -o link-a.png").status.success());
        assert!(project.path("link-a.png").is_symlink() && project.path("a.png").is_file());
    }

    #[test]
    fn a_signal_leaves_the_old_output_and_no_other_file() {
        let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(3));
        let cells = image::GrayImage::from_fn(1024, 1024, |_, _| image::Luma([random.u8(..)]));
        cells.save(project.path("cells.png")).unwrap();
        let layers = "[[layer]]\nname = 'a'\nnumbers = 'cells.png'\n";
        let layers: String = (0..8).map(|at| layers.replace("'a'", &format!("'{at}'"))).collect();
        project.write("large.toml", &format!("tile_size = 1\n{layers}"));
        project.render("map.toml");
        assert!(project.run("import map.toml -o out.tilewright").status.success());
        let count = || fs::read_dir(project.path("")).unwrap().count();

        for (args, output) in
            [("render map.toml --scale 1500", "out.png"), ("import large.toml --force", "out.tilewright")]
        {
            let (old, files) = (fs::read(project.path(output)).unwrap(), count());
            let is_stopped_by = |signal: i32| {
                fs::write(project.path(output), &old).unwrap();
                let mut child = project.command(&format!("{args} -o {output}")).spawn().unwrap();
                // The shell is started ahead, and sends the signal when `wait` closes its input.
                let script = format!("read go; kill -{signal} {}", child.id());
                let mut shell =
                    Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).spawn().unwrap();
                let started = Instant::now();
                while count() == files && started.elapsed() < Duration::from_secs(20) {
                    std::thread::sleep(Duration::from_micros(200));
                }
                shell.wait().unwrap();
                let status = child.wait().unwrap();
                assert_eq!(count(), files, "{args}");
                status.signal() == Some(signal) && fs::read(project.path(output)).unwrap() == old
            };
            // On a busy machine the writing can end before the signal comes.
            assert!(
                [SIGINT, SIGTERM].into_iter().all(|signal| (0..5).any(|_| is_stopped_by(signal))),
                "{args}"
            );
        }
    }
}
