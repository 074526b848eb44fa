//! `colliders`, run as users run it.

use std::process::Command;

use tempfile::TempDir;

const MAP: &str = "<map orientation='orthogonal' width='3' height='3' tilewidth='8' tileheight='8'>
    <tileset firstgid='1' name='set' tilewidth='8' tileheight='8'><image source='tiles.png'/>
        <tile id='1'><objectgroup><object x='2' y='2' width='3' height='1'/></objectgroup></tile></tileset>
    <layer name='walls' width='3' height='3'><data encoding='csv'>1,1,1,1,0,1,1,1,1</data></layer>
    <layer name='props' width='3' height='3'><data encoding='csv'>0,0,0,0,2,0,0,0,0</data></layer>
    <objectgroup name='things'><object id='1' type='door' x='20' y='0' width='10' height='24'/></objectgroup></map>";

/// The area and the number of corners of each ring, or the error.
fn rings(args: &str) -> Result<Vec<(f64, usize)>, String> {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("map.tmx"), MAP).unwrap();
    image::RgbImage::new(16, 8).save(folder.path().join("tiles.png")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    let output = command.current_dir(folder.path()).arg("colliders").args(args.split(' ')).output().unwrap();
    if !output.status.success() {
        return Err(String::from_utf8(output.stderr).unwrap());
    }
    let mut json: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let rings: Vec<Vec<[f64; 2]>> = serde_json::from_value(json["outlines"].take()).unwrap();
    let area = |ring: &[[f64; 2]]| -> f64 {
        ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0).sum()
    };
    Ok(rings.iter().map(|ring| (area(ring), ring.len())).collect())
}

#[test]
fn names_give_merged_rings_with_holes_wound_the_other_way() {
    for (args, expected) in [
        ("walls", &[(576.0, 4), (-64.0, 4)][..]),
        ("Walls,set:1", &[(576.0, 4)]),
        ("shapes", &[(3.0, 4)]),
        ("walls,props,door", &[(720.0, 4)]),
        ("things", &[(240.0, 4)]),
        ("walls --region 0,0,12,12", &[(128.0, 6)]),
    ] {
        assert_eq!(rings(&format!("map.tmx --blocked {args}")).unwrap(), expected, "{args}");
    }
}

#[test]
fn an_unknown_name_and_an_endless_map_are_explained() {
    assert!(rings("map.tmx --blocked lava").unwrap_err().contains("map.tmx: nothing is named \"lava\""));
    assert!(rings("demo").unwrap_err().contains("needs --region"));
    assert!(rings("demo --region 0,0,99999999,99999999").unwrap_err().contains("at most"));
    let coast = rings("demo --region -392000,356000,4096,4096").unwrap();
    assert!((1.0..4096.0 * 4096.0).contains(&coast.iter().map(|ring| ring.0).sum::<f64>()));
}
