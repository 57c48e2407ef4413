//! Frozen records of version 1 still vouch for their tests and files.

use crate::workdir::{Workdir, repository};

#[test]
fn a_stored_set_keeps_the_answers_of_its_solution() {
    let workdir = Workdir::with(&[]);
    workdir
        .shell(&format!("cp -R '{}'/. .", repository().join("compatibility/manifest").display()))
        .exits(0);
    workdir
        .run("check --game game.py data")
        .is(0, "2 tests: 2 ok\n")
        .says("1 test is beyond the solver");
    // The second number of the large test is an `Approx`, and the settings are known for ours.
    let printing = r#"awk '{ printf "%s %.8f\n", $1, 1 / 3 }'"#;
    workdir.write("third.sh", printing);
    workdir.run("grade --game game.py data --run 'sh third.sh'").exits(0);
}

#[test]
fn a_stored_package_keeps_its_uuid_and_tells_which_files_are_ours() {
    let workdir = Workdir::with(&[("t/1.in", "3\n")]);
    workdir
        .shell(&format!("cp -R '{}' p", repository().join("compatibility/package").display()))
        .exits(0);
    workdir.run("package --game subtraction:1,2 t --format cms -o p").exits(0);
    assert!(
        workdir.read("p/perfectplay-package.json").contains("01234567-89ab-8def-8123-456789abcdef")
    );
    assert!(!workdir.path("p/input/input7.txt").exists());
    assert!(workdir.read("p/statement/statement.tex").contains("TODO"));
}
