//! `grade` on source files. system-tests/test_languages.py tries the other built-in languages.

use std::fs;

use crate::workdir::{Ran, Workdir, zip_of};

const RIGHT: &str = "#include <stdio.h>\nint main() { puts(\"4 4\"); }\n";
const WRONG: &str = "#include <stdio.h>\nint main() { puts(\"8 0\"); }\n";
const SHELL: &str = "[shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";

fn workdir(files: &[(&str, &str)]) -> Workdir {
    Workdir::with(&[&[("t/1.in", "2 0\n"), ("t/2.in", "2 0\n")], files].concat())
}

fn scores(ran: &Ran) -> Vec<String> {
    ran.fields("summary", &["submission", "score"])
}

#[test]
fn a_class_is_a_folder_a_zip_or_a_list_with_a_file_folder_or_zip_for_each_student() {
    let helped = "#include <stdio.h>\n#include \"text.h\"\nint main() { puts(text()); }";
    let files = [
        ("class/ann.c", RIGHT),
        ("class/bo b/src/task.c", &format!("\u{feff}{WRONG}")),
        ("class/bo b/build/CMakeFiles/id.c", "not C"),
        ("class/cy/main.c", helped),
        ("class/cy/include/text.h", "char *text();"),
        ("class/cy/text.c", "char *text() { return \"4 4\"; }"),
        ("class/-di {source}.rs", "fn main() { println!(\"4 4\") }"),
        ("class/README.md", ""),
        ("class/__MACOSX/._ann.c", ""),
    ];
    let workdir = workdir(&files);
    workdir.write("class/ed.zip", zip_of(&[("ed/a.c", RIGHT), ("ed/notes.txt", "")]));
    let mut zip = zip::ZipWriter::new(fs::File::create(workdir.path("all.zip")).unwrap());
    for name in files.iter().map(|file| file.0).chain(["class/ed.zip"]) {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::copy(&mut fs::File::open(workdir.path(name)).unwrap(), &mut zip).unwrap();
    }
    zip.finish().unwrap();

    let before = workdir.shell("find . | sort").out;
    for sources in ["class", "all.zip", "class/[!_]*"] {
        let ran = workdir.shell(&format!("perfectplay grade t {sources} --format jsonl"));
        let mut scores = scores(ran.exits(1).says("not graded, since").says("README.md"));
        scores.sort();
        assert_eq!(scores, ["-di {source} 100", "ann 100", "bo b 0", "cy 100", "ed 100"]);
    }
    assert_eq!(workdir.shell("find . | sort").out, before);
    for (alone, name) in [("class/cy", "cy"), ("class/ann.c", "ann")] {
        let ran = workdir.run(&format!("grade t {alone} --format jsonl"));
        assert_eq!(
            ran.exits(0).fields("summary", &["submission", "language"]),
            [format!("{name} c")]
        );
    }
}

#[test]
fn what_is_unclear_gets_no_score_and_costs_the_others_nothing() {
    let workdir = workdir(&[
        ("class/ann.c", RIGHT),
        ("class/drafts/main.c", RIGHT),
        ("class/drafts/old.c", WRONG),
        ("class/empty/.keep", ""),
        ("class/go.go", ""),
        ("class/mixed/main.c", RIGHT),
        ("class/mixed/main.py", ""),
        ("class/mixed2/Main.kt", ""),
        ("class/mixed2/old.c", RIGHT),
        ("class/torn.zip", "PK"),
    ]);
    let ran = workdir.run("grade t class --format jsonl");
    assert_eq!(
        scores(ran.exits(2)),
        [
            "ann 100",
            "drafts null",
            "empty null",
            "go null",
            "mixed null",
            "mixed2 null",
            "torn null"
        ]
    );
    ran.says(
        "drafts has no score: class/drafts: it is unclear which file is the program: main.c, old.c",
    )
    .says("class/empty: it holds no source file")
    .says("no language has the extension of go.go")
    .says("class/torn.zip: it cannot be read");
    workdir.run("grade t class/empty").is(2, "").says("there is no source file here");
    workdir.run("grade t class/ann.c nobody.c").is(2, "").says("nobody.c: No such file");
}

#[test]
fn no_student_is_merged_or_dropped_on_disk_or_in_a_zip() {
    let right = "echo 4 4";
    for (files, expected) in [
        (
            &[("main.sh", right), ("bob/a.go", ""), ("cy.sh.txt", "")][..],
            "bob null, cy.sh null, main 100",
        ),
        (&[("hw/ann/a.sh", right), ("hw/bob/a.pdf", ""), ("README.txt", "")], "ann 100, bob null"),
        (&[("a/b/ann.sh", right), ("a/b/bob.sh", ""), ("a/b/Thumbs.db", "")], "ann 100, bob 0"),
        (&[("hw/ann/a.sh", right)], "ann 100"),
        (
            &[("ann/a.sh", ""), ("bob/a.sh", ""), ("bob/main.sh", "import a; echo 4 4")],
            "ann 0, bob 100",
        ),
        (&[("ann/main.sh", "import b; echo 4 4"), ("bob/b.sh", "")], "ann 100, bob 0"),
        (&[("ann.sh", right), ("bob.h", "")], "ann 100, bob null"),
        (
            &[
                ("ann_LATE_7_80_a.sh", "import b; echo 4 4"),
                ("ann_LATE_7_81_b.sh", ""),
                ("hw_1_1_bob.sh", right),
                ("hw_1_2_cy.sh", ""),
            ],
            "ann_LATE_7 100, hw_1_1_bob 100, hw_1_2_cy 0",
        ),
        (
            &[
                ("ann.sh", right),
                ("node_modules/a.sh", ""),
                ("env/pyvenv.cfg", ""),
                ("submission_metadata.yml", ""),
                ("bob.sh", ""),
            ],
            "ann 100, bob 0",
        ),
        (&[("ann/src/a.sh", right), ("ann/out/a.o", "")], "ann 100"),
        (&[("ann.sh", right), ("bob/", "")], "ann 100, bob null"),
        (
            &[
                ("ann/a.sh", right),
                ("ann/env/pyvenv.cfg", ""),
                ("ann/env/b.py", ""),
                ("bob.sh", ""),
            ],
            "ann 100, bob 0",
        ),
    ] {
        let workdir = workdir(&[("l.toml", SHELL)]);
        for (name, content) in files {
            match name.strip_suffix('/') {
                Some(folder) => {
                    fs::create_dir_all(workdir.path(&format!("class/{folder}"))).unwrap()
                }
                None => workdir.write(&format!("class/{name}"), content),
            }
        }
        workdir.write("all.zip", zip_of(files));
        workdir.write("downloads/all.zip", zip_of(files));
        for class in ["class", "all.zip", "downloads"] {
            let ran = workdir.run(&format!("grade t {class} --languages l.toml --format jsonl"));
            assert_eq!(scores(&ran).join(", "), expected, "{class}");
        }
    }
}

#[test]
fn the_files_that_a_source_names_come_along() {
    let main = "#include <stdio.h>\n#include \"lib/text.h\"\nint main() { puts(text); }";
    let workdir = workdir(&[
        ("l.toml", SHELL),
        ("class/ann/a.c", main),
        ("class/ann/lib/text.h", "#include \"text.tpp\""),
        ("class/ann/lib/text.tpp", "#include \"text.c\""),
        ("class/ann/lib/text.c", "char *text = \"4 4\";"),
        (
            "class/bob/a.sh",
            "cd \"$(dirname $0)\" # 'big.txt'\ncat 'table.txt'; ls other* big* || :",
        ),
        ("class/bob/table.txt", "4 4"),
        ("class/bob/other.txt", ""),
        ("class/bob/big.txt", &"0".repeat(9 << 20)),
    ]);
    let ran = workdir.run("grade t class --languages l.toml --format jsonl");
    assert_eq!(scores(&ran), ["ann 100", "bob 100"]);
}

#[test]
fn a_folder_that_is_written_to_is_a_students_only_if_it_has_a_source() {
    let workdir = workdir(&[("l.toml", SHELL), ("class/ann/a.sh", ""), ("class/bob.sh", "")]);
    for pages in ["class/ann", "class/results/pages", "class/results/pages"] {
        let ran = workdir
            .run(&format!("grade t class --languages l.toml --pages {pages} --format jsonl"));
        assert_eq!(scores(&ran), ["ann 0", "bob 0"]);
    }
    workdir.run("grade t class -o a.csv --gradebook ./a.csv").is(2, "").says("the same file");
}

#[test]
fn the_tests_and_the_rules_may_lie_in_the_class_folder() {
    let workdir = Workdir::with(&[
        ("t/1.in", "1\n"),
        ("nim.py", "def moves(heap):\n    yield from range(heap)\n"),
        ("languages.toml", SHELL),
        ("ann.sh", "echo First"),
    ]);
    let ran = workdir
        .run_both("grade t . --game nim.py --languages languages.toml -v --format csv -o all.csv");
    assert_eq!(ran.exits(0).err, "");
    assert_eq!(workdir.read("all.csv").lines().filter(|row| row.starts_with("summary")).count(), 1);
    workdir.shell("rm ann.sh").exits(0);
    workdir.run("grade t . --game nim.py").is(2, "").says("there is no source file here");
}

#[test]
fn a_compile_error_is_the_authors_and_has_the_compilers_words() {
    let workdir = workdir(&[("ann.c", "int main() {\n    return missing_name;\n}\n")]);
    let ran = workdir.run("grade t ann.c --fail-fast --format jsonl");
    assert_eq!(ran.exits(1).fields("test", &["verdict"]), ["compile-error"; 2]);
    assert_eq!(scores(&ran), ["ann 0"]);
    let message = &ran.fields("test", &["message"])[0];
    assert!(message.starts_with("ann.c:2:12: error: ") && message.contains("missing_name"));
    let text = workdir.run("grade t ann.c -v").out;
    assert_eq!(text.matches("ann: compile-error: ").count(), 1);
    assert!(text.contains("return missing_name;"));
}

#[test]
fn a_compiler_that_is_missing_or_broken_gives_no_score() {
    for (change, said) in [
        ("compile = 'no-such-cc {source}'", "cannot start no-such-cc: it is not in PATH"),
        ("compile = 'cc -std=c1234 -o {program} {source}'", "fails on a right program too"),
        ("compile = 'true'", "c: cannot start .program"),
        ("run = 'no-such-vm {program}'", "cannot start no-such-vm"),
    ] {
        let workdir = workdir(&[("ann.c", RIGHT), ("l.toml", &format!("[c]\n{change}"))]);
        let ran = workdir.run("grade t ann.c --languages l.toml --format jsonl");
        assert_eq!(scores(ran.exits(2).says(said)), ["ann null"]);
    }
}

#[test]
fn compiling_happens_once_and_under_limits() {
    let table = |compile: &str| format!("{SHELL}compile = \"{compile}\"");
    let workdir = workdir(&[("ann.sh", "echo 4 4")]);
    workdir.write("l.toml", table(&format!("sh -c 'echo >> {}'", workdir.path("log").display())));
    workdir.run("grade t ann.sh --languages l.toml").exits(0);
    assert_eq!(workdir.read("log"), "\n");
    for (compile, flag) in [
        ("sleep 600", "--compile-time-limit 200ms"),
        ("awk 'BEGIN { for (;;) a[i++] = i }'", "--compile-memory-limit 32MiB"),
    ] {
        workdir.write("l.toml", table(compile));
        let ran = workdir.run(&format!("grade t ann.sh --languages l.toml {flag}"));
        ran.exits(1)
            .says("compile-error: compiling took over")
            .says(flag.split(' ').next().unwrap());
    }
}

#[test]
fn each_run_has_a_fresh_folder_and_its_languages_share_of_time() {
    let workdir = workdir(&[
        ("l.toml", &format!("{SHELL}time_factor = 0.5")),
        ("tidy.sh", "[ -z \"$(ls)\" ] && touch left && echo 4 4"),
        ("slow.sh", "sleep 600"),
        ("crash.sh", "echo \"$0 broke\" >&2; exit 1"),
        ("scratch/.keep", ""),
    ]);
    let grade = "TMPDIR=$PWD/scratch perfectplay grade t --languages l.toml";
    workdir.shell(&format!("{grade} tidy.sh -j 1")).exits(0);
    workdir.shell(&format!("{grade} slow.sh --run-time-limit 400ms")).says("ran for over 200ms");
    workdir.shell(&format!("{grade} crash.sh")).says("exited with status 1: crash.sh broke");
    assert_eq!(workdir.shell("ls -A scratch").out, ".keep\n");
}
