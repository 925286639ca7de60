//! Plants at scale 1, and their organs at scale 2.

use std::io::{Result, Write};

pub struct Vertex {
    /// The letter of its class, and its index.
    pub label: (char, u32),
    /// An index in the same plant's list, before its own.
    pub parent: Option<usize>,
    /// Whether it goes on from its parent (`<`) and is not borne on it (`+`). At most one child does.
    pub continues: bool,
    /// A number for each feature.
    pub values: Vec<String>,
}

pub struct Plant {
    pub index: u32,
    pub organs: Vec<Vertex>,
}

/// `classes` has the letter and meaning of each kind of organ, and `features` each name and type.
pub fn write(
    out: &mut impl Write,
    classes: &[(char, &str)],
    features: &[(&str, &str)],
    plants: &[Plant],
) -> Result<()> {
    writeln!(out, "# crownshy {}", env!("CARGO_PKG_VERSION"))?;
    for (letter, meaning) in classes {
        writeln!(out, "# {letter}: {meaning}")?;
    }
    writeln!(out, "CODE:\tFORM-A\n\nCLASSES:\nSYMBOL\tSCALE\tDECOMPOSITION\tINDEXATION\tDEFINITION")?;
    writeln!(out, "$\t0\tFREE\tFREE\tIMPLICIT\nP\t1\tCONNECTED\tFREE\tEXPLICIT")?;
    for (letter, _) in classes {
        writeln!(out, "{letter}\t2\tNONE\tFREE\tEXPLICIT")?;
    }
    writeln!(out, "\nDESCRIPTION:\nLEFT\tRIGHT\tRELTYPE\tMAX")?;
    let letters = classes.iter().map(|class| class.0.to_string()).collect::<Vec<_>>().join(",");
    for (letter, _) in classes {
        writeln!(out, "{letter}\t{letters}\t<\t1\n{letter}\t{letters}\t+\t?")?;
    }
    writeln!(out, "\nFEATURES:\nNAME\tTYPE")?;
    for (name, kind) in features {
        writeln!(out, "{name}\t{kind}")?;
    }

    // Each order of branching has a column, and the features follow the last.
    let orders: Vec<Vec<(usize, usize)>> = plants.iter().map(|plant| reading_order(&plant.organs)).collect();
    let columns = 1 + orders.iter().flatten().map(|&(_, column)| column).max().unwrap_or(0);
    let tabs = |count: usize| "\t".repeat(count);
    let names: Vec<&str> = features.iter().map(|feature| feature.0).collect();
    writeln!(out, "\nMTG:\nENTITY-CODE{}{}", tabs(columns), names.join("\t"))?;
    for (plant, order) in plants.iter().zip(orders) {
        writeln!(out, "/P{}", plant.index)?;
        for (number, column) in order {
            let Vertex { label: (letter, index), parent, continues, values } = &plant.organs[number];
            let edge = match (parent, continues) {
                (None, _) => "^/",
                (_, true) => "^<",
                _ => "+",
            };
            writeln!(
                out,
                "{}{edge}{letter}{index}{}{}",
                tabs(column),
                tabs(columns - column),
                values.join("\t")
            )?;
        }
    }
    Ok(())
}

/// Each organ's place and column: an organ, then all that it bears, then what goes on from it.
fn reading_order(organs: &[Vertex]) -> Vec<(usize, usize)> {
    let mut children = vec![Vec::new(); organs.len()];
    for (index, parent) in organs.iter().enumerate().filter_map(|(index, organ)| Some((index, organ.parent?)))
    {
        children[parent].push(index);
    }
    let (mut order, mut pending) = (Vec::new(), Vec::from_iter((!organs.is_empty()).then_some((0, 0))));
    while let Some((index, column)) = pending.pop() {
        order.push((index, column));
        children[index].sort_by_key(|&child| organs[child].continues);
        pending.extend(
            children[index]
                .iter()
                .rev()
                .map(|&child| (child, column + usize::from(!organs[child].continues))),
        );
    }
    order
}
