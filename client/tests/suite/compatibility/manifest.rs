//! A frozen manifest of version 1 still vouches for its tests.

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
