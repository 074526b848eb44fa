//! The library's Cargo features.

use std::process::Command;

use serde_json::Value;

#[test]
fn each_feature_is_there_and_turns_on_the_others_that_it_did() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let library =
        metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == "tilewright").unwrap();
    let features = &library["features"];
    for name in ["cpu", "io", "path", "save", "voxel", "wgpu29", "wgpu30", "wgpu31", "world"] {
        assert!(features[name].is_array(), "{name}");
    }
    for (name, implied) in [("default", "cpu"), ("default", "io"), ("save", "io"), ("world", "save")] {
        assert!(
            features[name].as_array().unwrap().contains(&implied.into()),
            "{name} must turn on {implied}"
        );
    }
}

#[test]
fn those_for_queries_exports_and_more_art_are_there_too() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let library =
        metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == "tilewright").unwrap();
    let features = &library["features"];
    assert!(features["query"].is_array());
    for (name, implied) in [("export", "save"), ("extra-images", "io"), ("svg", "io"), ("text", "io")] {
        assert!(
            features[name].as_array().unwrap().contains(&implied.into()),
            "{name} must turn on {implied}"
        );
    }
}
