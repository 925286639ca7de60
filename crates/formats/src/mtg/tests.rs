use super::*;

const HEADER: &str = "CODE:\tFORM-A\nCLASSES:\nSYMBOL\tSCALE\n$\t0\nP\t1\nU \t2\nE\t3\nF\t3\nDESCRIPTION :\n\
                      LEFT\tRIGHT\tRELTYPE\tMAX\nE\tE\t<\t1\n\nFEATURES:\nNAME\tTYPE\nAlias\tALPHA\nlen\tREAL\nMTG:\n\
                      ENTITY-CODE\t\t\tAlias\tlen\n";

/// Each entity's whole name, with its length.
fn names(text: &str) -> Result<Vec<String>, String> {
    let graph = Graph::parse("a.mtg".as_ref(), text).map_err(|error| error.to_string())?;
    let mut names: Vec<String> = Vec::new();
    for Entity { class, index, before, edge, .. } in &graph.entities {
        let (before, sign) = (before.map_or("", |before| &names[before]), ["/", "<", "+"][*edge as usize]);
        names.push(format!("{before}{sign}{}{index}", graph.classes[*class].symbol));
    }
    let mut named = Vec::from_iter(
        (0..)
            .zip(names)
            .map(|(entity, name)| format!("{name}={}", graph.value(entity, 1).map_or("", |value| value.0))),
    );
    named.sort();
    Ok(named)
}

#[test]
fn every_way_of_coding_a_plant_gives_the_same_entities() {
    let whole = "/P1/U1/E1<E2+U1/E1\t\t\t\t5\n/P1/U1/E1<E2+U1/E1<E2\t\t\t\t5\n/P1/U1/E1<E2+F1\n/P1/U1/E1<E2<E3<E4\t\t\t\t7\n";
    let expected = names(&format!("{HEADER}{whole}")).unwrap();
    assert_eq!(expected.len(), 10);
    for code in [
        "/P1/U1/E1<E2\t\t\tfork\n(fork)+U1/E1<.<E2\t\t\t\t5\n(fork)+F1\n(fork)<<E4\t\t\t\t7\n",
        "/P1/U1\n\t/E1<E2\n\t\t+U1/E1<.<E2\t\t5\n\t\t+F1 # a fruit\n\t\t<E3<E4\t\t7\n",
        "/P1\n^/U1/E1<<E2\n\t+U1\n\t^/E1\t\t\t5\n\n\t^<E2\t\t\t4\n\t*\t\t\t5\n\t+F1\n^<E3<<E4\t\t\t\t7\n",
    ] {
        let text = format!("{HEADER}{code}");
        assert_eq!(names(&text).unwrap(), expected, "{code}");
        let resaved = format!("Tree 13\n\n{}", text.replace("CLASSES", "Classes")).replace('\t', ";");
        assert_eq!(names(&resaved.replace('\n', ";;\r\n")).unwrap(), expected);
    }
}

#[test]
fn an_entity_belongs_to_the_latest_one_of_a_coarser_scale() {
    let graph = Graph::parse("a.mtg".as_ref(), &format!("{HEADER}/P1/U1/E1<E2<U2/E1+F1\n")).unwrap();
    let complexes = Vec::from_iter(graph.entities.iter().map(|entity| entity.complex));
    assert_eq!(complexes, [None, Some(0), Some(1), Some(1), Some(0), Some(4), Some(4)]);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (code, problem) in [
        ("/P1\n\n^/X1\n", "line 21: `X1` is of no class"),
        ("<E1\n", "must start with /"),
        ("/P1/U1/E5<<E2\n", "must rise"),
        ("/P1/U1/E1<<E4000000000\n", "limit"),
        ("/P1\n(lost)/U1\n", "no alias `lost`"),
        ("/P1\t3\n", "a tab is missing"),
        ("P1\n", "expected /"),
    ] {
        let error = names(&format!("{HEADER}{code}")).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
    assert!(names(&HEADER.replace("FORM-A", "FORM-B")).unwrap_err().contains("FORM-B"));
    assert!(names("date,tmin\n").unwrap_err().contains("no MTG"));
}
