//! What docs/architecture.md and CONTRIBUTING.md say about the structure of the code.

use std::fs;

use perfectplay_solver::Game;
use walkdir::WalkDir;

/// A name that goes on in lower case is another word, as `Nimber` is to `Nim`.
fn has_name(line: &str, name: &str) -> bool {
    line.split(name).skip(1).any(|rest| !rest.starts_with(char::is_lowercase))
}

/// The source files that name a game's types or modules, apart from comments and unit tests.
fn files_that_name(game: Game) -> Vec<String> {
    let names = [format!("{game:?}"), game.name().replace('-', "_")];
    let mut found = Vec::new();
    for folder in ["client", "judge", "proto", "server", "solver"] {
        for entry in WalkDir::new(format!("../{folder}/src")).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            if path.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let text = fs::read_to_string(&path).unwrap();
            let product = text.lines().take_while(|line| *line != "mod tests {");
            let mut code = product.filter(|line| !line.trim_start().starts_with("//"));
            if code.any(|line| names.iter().any(|name| has_name(line, name))) {
                found.push(path.strip_prefix("..").unwrap().display().to_string());
            }
        }
    }
    found
}

#[test]
fn outside_its_folder_a_built_in_game_is_named_only_by_its_messages_the_list_and_the_exports() {
    for game in Game::BUILT_IN {
        let module = game.name().replace('-', "_");
        let mut files = files_that_name(game);
        files.retain(|file| !file.starts_with(&format!("solver/src/games/{module}/")));
        let messages = format!("proto/src/games/{module}.rs");
        let mut expected = [
            "client/src/lib.rs",
            &messages,
            "proto/src/games/mod.rs",
            "solver/src/games/mod.rs",
            "solver/src/lib.rs",
        ];
        expected.sort();
        assert_eq!(files, expected);
    }
}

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
