//! A derived layer's `[[layer.rule]]` tables, or the LDtk layer that it names, into rules.

use tilewright_core::{LayerId, LayerKind, Map, Rule, Rules, Tileset};
use toml::Spanned;

use super::schema::{LayerTable, LdtkLayer, RuleTable};
use super::source::Source;
use super::tilesets::Tilesets;
use crate::project::Source as Levels;
use crate::reader::Reader;
use crate::{Files, LoadError, ldtk};

/// A layer that has a `source`.
pub(super) struct DerivedPlan<'a> {
    /// Its place among the layers.
    pub position: usize,
    pub table: &'a LayerTable,
    source_name: &'a Spanned<String>,
    source_position: usize,
    rules: Rules,
}

impl<'a> DerivedPlan<'a> {
    /// Adds the tilesets that only these layers name.
    pub async fn read_all(
        reader: &mut Reader<'_, impl Files>,
        tables: &'a [LayerTable],
        tilesets: &mut Tilesets<'_>,
        map: &mut Map,
    ) -> Result<Vec<Self>, LoadError> {
        let (source, mut plans) = (tilesets.source, Vec::new());
        for (position, table) in tables.iter().enumerate() {
            let Some(source_name) = &table.source else { continue };
            let is_source =
                |it: &LayerTable| it.numbers.is_some() && it.name.get_ref() == source_name.get_ref();
            let source_position = tables.iter().position(is_source).ok_or_else(|| {
                source.error(source_name, format!("no layer with `numbers` is named \"{source_name}\""))
            })?;
            let mut rules = match (&table.rules, &table.ldtk) {
                (Some(list), None) => written(table, list, tilesets, map)?,
                (None, Some(link)) => borrowed(reader, source, link.get_ref()).await?,
                _ => {
                    let cause = format!(
                        "layer \"{}\" has a `source`, so it needs either [[layer.rule]] tables or `ldtk`",
                        table.name
                    );
                    return Err(source.error(source_name, cause));
                }
            };
            if let Some(seed) = &table.seed {
                rules = rules.with_seed(*seed.get_ref());
            }
            if let Some(groups) = &table.groups {
                let switched =
                    groups.get_ref().iter().try_fold(rules, |rules, (name, &on)| rules.with_group(name, on));
                rules = switched.map_err(|error| source.error(groups, error))?;
            }
            plans.push(Self { position, table, source_name, source_position, rules });
        }
        Ok(plans)
    }

    /// Derives the layer, once the map has all the layers.
    pub fn run(&self, map: &mut Map, source: &Source<'_>) -> Result<(), LoadError> {
        let [layer, numbers]: [LayerId; 2] =
            [self.position, self.source_position].map(|at| map.layers()[at].id());
        map.set_rules(layer, numbers, &self.rules).map_err(|error| source.error(self.source_name, error))
    }
}

/// Refuses the keys that do not suit a layer's being derived or not.
pub(super) fn check_keys(source: &Source<'_>, table: &LayerTable) -> Result<(), LoadError> {
    fn key<T>(
        name: &'static str,
        value: &Option<Spanned<T>>,
    ) -> Option<(&'static str, std::ops::Range<usize>)> {
        Some((name, value.as_ref()?.span()))
    }
    let refuse =
        |keys: &[Option<(&str, std::ops::Range<usize>)>], why: &str| match keys.iter().flatten().next() {
            Some((key, span)) => {
                Err(source.error_at(span.clone(), format!("layer \"{}\" has `{key}`, {why}", table.name)))
            }
            None => Ok(()),
        };
    let LayerTable { terrain, tiles, numbers, colors, tileset, margin, spacing, first, .. } = table;
    if table.source.is_none() {
        let keys = [
            key("rule", &table.rules),
            key("ldtk", &table.ldtk),
            key("seed", &table.seed),
            key("groups", &table.groups),
        ];
        return refuse(&keys, "so it needs a `source`");
    }
    let of_cells = [
        key("terrain", terrain),
        key("tiles", tiles),
        key("numbers", numbers),
        key("colors", colors),
        key("autotile", &table.autotile),
        key("smooth", &table.smooth),
    ];
    refuse(&of_cells, "which does not go with `source`")?;
    let of_art =
        [key("tileset", tileset), key("margin", margin), key("spacing", spacing), key("first", first)];
    refuse(if table.ldtk.is_some() { &of_art } else { &[] }, "which does not go with `ldtk`")
}

fn written(
    table: &LayerTable,
    list: &Spanned<Vec<RuleTable>>,
    tilesets: &mut Tilesets<'_>,
    map: &mut Map,
) -> Result<Rules, LoadError> {
    let source = tilesets.source;
    let named = table.tileset.as_ref().filter(|it| it.get_ref().as_slice().len() == 1);
    named.ok_or_else(|| {
        source.error(&table.name, format!("layer \"{}\" has rules, so it needs one `tileset`", table.name))
    })?;
    let tileset = tilesets.of_layer(table, map)?.remove(0);
    let first = table.first.as_ref().map_or(1, |first| *first.get_ref());
    let checked = |table: &RuleTable| {
        let rule = rule(source, table, &tileset, first.into())?;
        // A trial on its own lets the message point at the rule.
        Rules::new(&tileset, [rule.clone()]).map(|_| rule).map_err(|error| {
            source.error(&table.pattern, error.to_string().replacen("rule 1:", "this rule is not valid:", 1))
        })
    };
    let rules = list.get_ref().iter().map(checked).collect::<Result<Vec<_>, _>>()?;
    Rules::new(&tileset, rules).map_err(|error| source.error(&table.name, error))
}

fn rule(source: &Source<'_>, table: &RuleTable, tileset: &Tileset, first: i64) -> Result<Rule, LoadError> {
    let index = |tile: &Spanned<i64>| {
        let index = u32::try_from(tile.get_ref().saturating_sub(first)).ok();
        index.filter(|&index| tileset.tile(index).is_some()).ok_or_else(|| {
            let last = first + i64::from(tileset.tile_count()) - 1;
            source.error(tile, format!("there is no tile {tile}: the tileset has tiles {first} to {last}"))
        })
    };
    let empty = if first == 0 { -1 } else { 0 };
    let index_or_gap = |tile: &Spanned<i64>| (*tile.get_ref() != empty).then(|| index(tile)).transpose();

    let mut rule = Rule::new(table.pattern.get_ref())
        .map_err(|error| source.error(&table.pattern, error))?
        .tiles(table.tiles.iter().map(index).collect::<Result<Vec<_>, _>>()?)
        .pivot(table.pivot.as_ref().map_or([0.0; 2], |it| it.0))
        .flips(table.flip_x, table.flip_y)
        .chance(table.chance.unwrap_or(1.0))
        .modulo(
            table.modulo.as_ref().map_or([1; 2], |it| it.0),
            table.phase.as_ref().map_or([0; 2], |it| it.0),
        )
        .checker(table.checker.as_ref().map(|it| it.0).unwrap_or_default())
        .break_on_match(table.break_on_match.unwrap_or(true))
        .opacity(table.opacity.as_ref().map_or(1.0, |it| it.0))
        .offset(table.offset.as_ref().map_or([0; 2], |it| it.0));
    for stamp in &table.stamps {
        let rows = stamp.iter().map(|row| row.iter().map(index_or_gap).collect());
        rule = rule.stamp(rows.collect::<Result<Vec<Vec<_>>, _>>()?);
    }
    if let Some(noise) = &table.noise {
        rule = rule.noise(noise.scale, noise.octaves.unwrap_or(2), noise.seed.unwrap_or(0));
    }
    if let Some([[left, right], [top, bottom]]) = table.random_offset {
        rule = rule.random_offset(left..=right, top..=bottom);
    }
    rule = table.outside.into_iter().fold(rule, Rule::outside);
    rule = table.group.as_deref().into_iter().fold(rule, Rule::group);
    Ok(table.seed.into_iter().fold(rule, Rule::seed))
}

/// The rules of a layer of an LDtk project, as they stand in one of its levels.
async fn borrowed(
    reader: &mut Reader<'_, impl Files>,
    source: &Source<'_>,
    LdtkLayer { project, layer, level }: &LdtkLayer,
) -> Result<Rules, LoadError> {
    let frames = reader.images().frames;
    let listing = source.with_file(project, |file| ldtk::list(reader.session, file))?;
    let index = match level {
        Some(name) => (listing.levels.iter().position(|it| it.name() == name.get_ref()))
            .ok_or_else(|| source.error(name, format!("{project} has no level named \"{name}\"")))?,
        None => 0,
    };
    let Levels::Ldtk(mut levels) = listing.source else { unreachable!("the LDtk importer listed them") };
    let loaded = levels.load(reader, index, &listing.levels[index]).await;
    reader.images().frames = frames;
    let mut map = source.with_file(project, |_| loaded)?;

    let is_auto = |it: &&tilewright_core::Layer| it.kind() == LayerKind::Tiles && it.rules_source().is_some();
    let names = Vec::from_iter(map.layers().iter().filter(is_auto).map(|it| it.name().to_owned()));
    let Some(found) = map.layers().iter().filter(is_auto).find(|it| it.name() == layer.get_ref()) else {
        let error = source.error(layer, format!("{project} has no layer with rules named \"{layer}\""));
        return Err(if names.is_empty() {
            error
        } else {
            error.hint(format!("it has {}", names.join(", ")))
        });
    };
    match found.rules() {
        Some(rules) => Ok(rules.clone()),
        // Running them gives the reason why they could not be read.
        None => Err(source.error(layer, map.run_rules().err().map(|it| it.to_string()).unwrap_or_default())),
    }
}
