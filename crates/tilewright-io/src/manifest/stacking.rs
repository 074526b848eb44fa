//! Which terrain lies on which, and the priorities that keep each sheet above the terrain that it shows.

use std::collections::HashMap;

use super::schema::TerrainTable;
use super::source::Source;
use crate::LoadError;

/// A sheet and the terrain that its `under` names, as positions in the list.
#[derive(Clone, Copy)]
pub(super) struct Stack {
    pub sheet: usize,
    pub under: usize,
}

impl Stack {
    /// How much higher the sheet's priority must be. On a tie, the one listed later is on top.
    fn gap(self) -> i64 {
        i64::from(self.sheet < self.under)
    }
}

/// Every `under`, in the order of the file.
pub(super) fn stacks(source: &Source<'_>, tables: &[TerrainTable]) -> Result<Vec<Stack>, LoadError> {
    let mut positions = HashMap::new();
    for (position, TerrainTable { name, .. }) in tables.iter().enumerate() {
        if positions.insert(name.get_ref(), position).is_some() {
            return Err(source.error(name, format!("there is already a terrain named \"{name}\"")));
        }
    }
    let claims = tables.iter().enumerate().filter_map(|(sheet, table)| Some((sheet, table.under.as_ref()?)));
    claims
        .map(|(sheet, name)| match positions.get(name.get_ref()) {
            Some(&under) if under != sheet => Ok(Stack { sheet, under }),
            Some(_) => Err(source.error(name, format!("terrain \"{name}\" cannot lie on itself"))),
            None => Err(source
                .error(name, format!("there is no terrain named \"{name}\""))
                .hint("check its spelling and case, or list it as a [[terrain]] with only a `name`")),
        })
        .collect()
}

/// Each terrain's priority: the one given, or else its position, moved only as far as `stacks` demand.
pub(super) fn priorities(
    source: &Source<'_>,
    tables: &[TerrainTable],
    stacks: &[Stack],
) -> Result<Vec<i32>, LoadError> {
    let stacks = lowest_first(source, tables, stacks)?;
    let given =
        |position: usize| tables[position].priority.as_ref().map(|priority| i64::from(*priority.get_ref()));
    let mut priorities: Vec<i64> = (0..tables.len()).map(|at| given(at).unwrap_or(at as i64 + 1)).collect();

    // A given priority cannot move, so it lifts all that lies on it. This is how high, and which one did.
    let mut floors: Vec<Option<(i64, usize)>> = (0..tables.len()).map(|at| Some((given(at)?, at))).collect();
    for &stack in &stacks {
        let Some((floor, base)) = floors[stack.under] else { continue };
        let floor = floor + stack.gap();
        match &tables[stack.sheet].priority {
            Some(priority) if priorities[stack.sheet] < floor => {
                let cause = format!(
                    "terrain \"{}\" lies on \"{}\", whose priority is {}, so its own must be at least \
                     {floor}, not {priority}",
                    tables[stack.sheet].name, tables[base].name, priorities[base]
                );
                return Err(source.error(priority, cause));
            }
            Some(_) => {}
            None => {
                floors[stack.sheet] = Some((floor, base));
                priorities[stack.sheet] = priorities[stack.sheet].max(floor);
            }
        }
    }
    // What is still in the way sinks, which keeps the sheet's place among the other terrains.
    for &stack in stacks.iter().rev() {
        priorities[stack.under] = priorities[stack.under].min(priorities[stack.sheet] - stack.gap());
    }
    let narrow = |(priority, table): (i64, &TerrainTable)| {
        let cause =
            |_| format!("terrain \"{}\" would need priority {priority}, which is out of range", table.name);
        i32::try_from(priority).map_err(|error| source.error(&table.name, cause(error)))
    };
    priorities.into_iter().zip(tables).map(narrow).collect()
}

/// Orders `stacks` by how many terrains lie beneath each, and refuses a circle.
fn lowest_first(
    source: &Source<'_>,
    tables: &[TerrainTable],
    stacks: &[Stack],
) -> Result<Vec<Stack>, LoadError> {
    let mut unders = vec![None; tables.len()];
    for stack in stacks {
        unders[stack.sheet] = Some(stack.under);
    }
    let beneath = |sheet: usize| std::iter::successors(unders[sheet], |&at| unders[at]).take(tables.len());
    if let Some(stack) = stacks.iter().find(|stack| beneath(stack.sheet).any(|at| at == stack.sheet)) {
        let (sheet, under) = (&tables[stack.sheet], &tables[stack.under].name);
        let cause = format!("terrain \"{0}\" lies on \"{under}\", which in turn lies on \"{0}\"", sheet.name);
        return Err(source.error(sheet.under.as_ref().unwrap_or(&sheet.name), cause));
    }
    let mut stacks = stacks.to_vec();
    stacks.sort_by_cached_key(|stack| beneath(stack.sheet).count());
    Ok(stacks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::File;
    use crate::manifest::schema::Manifest;

    /// The priorities of terrains named a, b, c and so on, each with these further keys.
    fn priorities_of(keys: &[&str]) -> Vec<i32> {
        let table = |(keys, name)| format!("[[terrain]]\nname = '{name}'\n{keys}\n");
        let tables: String = keys.iter().zip('a'..).map(table).collect();
        let text = format!("tile_size = 2\n{tables}");
        let file = File::new("map.toml".as_ref(), Ok(text.into_bytes().into())).unwrap();
        let source = Source::read(&file).unwrap();
        let tables = source.parse::<Manifest>().unwrap().terrains;
        priorities(&source, &tables, &stacks(&source, &tables).unwrap()).unwrap()
    }

    #[test]
    fn an_order_that_works_is_left_alone() {
        assert_eq!(priorities_of(&["", "under = 'a'", "priority = -7", ""]), [1, 2, -7, 4]);
        assert_eq!(priorities_of(&["priority = 5", "under = 'a'\npriority = 5"]), [5, 5]);
    }

    #[test]
    fn a_terrain_listed_after_its_sheets_sinks_below_the_lowest() {
        assert_eq!(priorities_of(&["", "under = 'd'", "under = 'd'", ""]), [1, 2, 3, 1]);
        assert_eq!(priorities_of(&["under = 'b'", "under = 'c'", ""]), [1, 0, -1]);
    }

    #[test]
    fn a_given_priority_stays_and_the_others_move() {
        assert_eq!(priorities_of(&["under = 'b'", "under = 'c'", "priority = 9"]), [11, 10, 9]);
        assert_eq!(priorities_of(&["", "under = 'a'\npriority = -3"]), [-3, -3]);
        assert_eq!(priorities_of(&["under = 'c'\npriority = 1", "priority = 0", "under = 'b'"]), [1, 0, 0]);
    }
}
