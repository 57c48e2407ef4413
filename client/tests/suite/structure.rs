//! What docs/architecture.md and CONTRIBUTING.md say about the structure of the code.

use std::fs;

#[test]
fn every_path_in_those_pages_exists() {
    let page = ["../docs/architecture.md", "../CONTRIBUTING.md"]
        .map(|path| fs::read_to_string(path).unwrap())
        .concat();
    let quoted = page.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2));
    let paths: Vec<&str> = quoted.filter(|text| text.contains("/src/")).collect();
    assert!(paths.len() > 20);
    for path in paths {
        assert!(fs::exists(format!("../{}", path.replace("GAME/", ""))).unwrap(), "{path}");
    }
}
