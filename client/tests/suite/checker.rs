use crate::workdir::Workdir;

fn files() -> Workdir {
    Workdir::with(&[
        ("in", "2 0\n"),
        ("right", "4 4\n"),
        ("wrong", "0 8\n"),
        ("bad", "0 0\n"),
        ("feedback/.keep", ""),
    ])
}

#[test]
fn testlib() {
    let workdir = files();
    for (arguments, status, said) in [
        ("in right right", 0, "ok"),
        ("in wrong right", 1, "expected `4 4`, found `0 8`"),
        ("in absent right", 1, "cannot be read"),
        ("in right wrong", 3, "the jury's fault: wrong:1:1"),
        ("bad right right", 3, "the jury's fault: bad:1:1"),
        ("in right", 3, "INPUT OUTPUT ANSWER"),
        ("in right right --nonsense", 3, "--nonsense"),
    ] {
        workdir
            .run_both(&format!("checker --protocol testlib {arguments}"))
            .is(status, "")
            .says(said);
    }
}

#[test]
fn kattis() {
    let workdir = files();
    workdir.pipe("4 4", "checker --protocol kattis in right feedback/ case_sensitive").is(42, "");
    workdir.pipe("4 5", "checker --protocol kattis in right feedback").is(43, "");
    assert!(workdir.read("feedback/judgemessage.txt").contains("expected `4 4`, found `4 5`"));
    workdir.pipe("0 8", "checker --protocol kattis in wrong feedback").is(3, "");
}

#[test]
fn cms() {
    let workdir = files();
    workdir.run("checker --protocol cms in right right").is(0, "1.0\n");
    workdir.run("checker --protocol cms in right wrong").is(0, "0.0\n").says("expected `4 4`");
    workdir.run("checker --protocol cms in wrong wrong").is(3, "");
    workdir.run("checker --protocol cms in absent right").is(3, "");
}
