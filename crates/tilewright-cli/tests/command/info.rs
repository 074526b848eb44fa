//! `info --objects`.

use serde_json::{Value, json};

use crate::files::{tmx, world};

#[test]
fn objects_are_listed_level_by_level_with_plain_properties() {
    let project = world();
    let chest = "<objectgroup name='things' visible='0'><object id='3' name='Old' class='chest' x='4' y='2.5'>\
        <properties><property name='gold' type='int' value='5'/>\
        <property name='lock' type='class' propertytype='Lock'><properties>\
        <property name='key' type='object' value='3'/></properties></property></properties></object></objectgroup>";
    project.write("town.tmx", &tmx("town.png", chest));
    project.write(
        "cave.tmx",
        &tmx("cave.png", "<objectgroup name='bats'><object id='3' x='1' y='0'/></objectgroup>"),
    );
    let info =
        |options: &str| String::from_utf8(project.run(&format!("info w.world {options}")).stdout).unwrap();
    let objects = |options| serde_json::from_str::<Value>(&info(options)).unwrap().get("objects").cloned();

    let chest = json!({
        "level": "town", "layer": "things", "id": 3, "name": "Old", "class": "chest", "x": 4, "y": 2.5,
        "properties": {"gold": 5, "lock": {"key": 3}},
    });
    let bat = json!({"level": "cave", "layer": "bats", "id": 3, "name": "", "class": "", "x": 1, "y": 0, "properties": {}});
    assert_eq!(objects("--json --objects"), Some(json!([chest, bat])));
    assert_eq!(objects("--json --objects --level cave"), Some(json!([bat])));
    assert_eq!(objects("--json"), None);
    assert!(info("--objects").contains("town / things: 3 at 4,2.5, name Old, class chest, gold = 5"));
}
