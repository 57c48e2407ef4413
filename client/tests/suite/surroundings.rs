//! A verdict does not depend on the grader's shell, machine or other runs.

use crate::workdir::{Ran, Workdir};

const HEADERS: &str = "#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
    #include <string.h>\n#include <sys/wait.h>\n#include <time.h>\n#include <unistd.h>\n";

fn with_program(source: &str) -> Workdir {
    let workdir = Workdir::with(&[("t/1.in", "2 0\n")]);
    workdir.compile("main", &format!("{HEADERS}{source}"));
    workdir
}

fn first_number(ran: &Ran, field: &str) -> f64 {
    ran.records()[0][field].as_f64().unwrap()
}

#[test]
fn the_stack_may_use_the_memory_limit() {
    let workdir = with_program(
        r#"int down(int depth) {
            volatile char frame[1024];
            frame[0] = 1;
            return depth ? down(depth - 1) * frame[0] : 4;
        }
        int main() { printf("%d 4\n", down(40000)); }"#,
    );
    let grade = |prelude: &str, flags: &str| {
        let ran = workdir
            .shell(&format!("{prelude}; perfectplay grade t --run ./main --format jsonl {flags}"));
        (ran.fields("test", &["verdict"]).remove(0), ran.err)
    };
    assert_eq!(grade("ulimit -S -s 8192", "").0, "ok");
    assert_eq!(grade("ulimit -S -s 8192", "--run-memory-limit 24MiB").0, "memory-limit");
    // Only the superuser can undo a hard limit.
    let (verdict, errors) = grade("ulimit -s 8192", "");
    assert!(
        verdict == "ok" || (verdict == "grader-error" && errors.contains("ulimit -s")),
        "{verdict}"
    );
}

#[test]
fn a_timeout_that_was_short_of_cpu_is_run_again_alone() {
    let script = "if [ -e ran ]; then echo 4 4; else : > ran; sleep 600; fi";
    let workdir = Workdir::with(&[("t/1.in", "2 0\n"), ("p.sh", script)]);
    workdir.run("grade t --run 'sh p.sh' --run-time-limit 1s").exits(0);
}

#[test]
fn a_crash_under_a_small_stack_is_not_excused_for_that() {
    let workdir =
        with_program("char heap[9 << 20]; int main() { memset(heap, 1, sizeof heap); abort(); }");
    workdir
        .shell("ulimit -s 8192; perfectplay grade t --run ./main")
        .exits(1)
        .says("runtime-error");
}

#[test]
#[cfg(target_os = "linux")]
fn the_larger_stack_leaves_room_for_threads() {
    let workdir = with_program(
        r#"void *rest(void *none) { sleep(60); return 0; }
        int main() {
            pthread_t thread;
            for (int i = 0; i < 16; i++) if (pthread_create(&thread, 0, rest, 0)) return 1;
            puts("4 4");
        }"#,
    );
    workdir.shell("ulimit -v 4000000; perfectplay grade t --run ./main").exits(0);
}

#[test]
fn a_file_size_limit_of_the_shell_is_not_the_programs_fault() {
    let workdir = with_program(r#"int main() { printf("%9999999d 4", 4); }"#);
    let ran = workdir.shell("ulimit -f 100; perfectplay grade t --run ./main");
    // The superuser can lift the limit.
    assert!(ran.status == 0 || (ran.status == 2 && ran.err.contains("ulimit -f")), "{ran:?}");
}

fn forking(before: &str, after: &str) -> Workdir {
    with_program(&format!(
        r#"char *volatile block;
        void fill() {{ block = memset(malloc(50 << 20), 1, 50 << 20); }}
        int main() {{
            {before}
            for (int i = 0; i < 4; i++) if (!fork()) {{ {after} sleep(2); _exit(0); }}
            while (wait(0) > 0);
            puts("4 4");
        }}"#
    ))
}

const FORKS_FLAGS: &str =
    "grade t --run ./main --run-memory-limit 120MiB --run-time-limit 1m --format jsonl";

#[test]
fn shared_pages_count_once() {
    let ran = forking("fill();", "").run(FORKS_FLAGS);
    let mebibytes = first_number(ran.exits(0), "memory_bytes") / f64::from(1 << 20);
    assert!((50.0..60.0).contains(&mebibytes), "{mebibytes}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_pages_of_all_processes_add_up() {
    assert_eq!(
        forking("", "fill();").run(FORKS_FLAGS).fields("test", &["verdict"]),
        ["memory-limit"]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_graders_own_memory_does_not_count() {
    let workdir = with_program(r#"int main() { write(1, "4 4\n", 4); }"#);
    workdir.run("grade t --run ./main --run-memory-limit 2MiB").exits(0);
}

#[test]
fn a_limit_too_small_to_measure_is_refused() {
    for (flag, said) in [
        ("--run-memory-limit 256", "add a unit, as in 256MiB"),
        ("--run-memory-limit 262144", "as in 262144KiB"),
        ("--run-memory-limit 64KiB", "at least 2MB"),
        ("--run-time-limit 0", "give a limit"),
    ] {
        Workdir::with(&[("t/1.in", "2 0")])
            .run(&format!("grade t --run true {flag}"))
            .is(2, "")
            .says(said);
    }
}

/// A right program that keeps its input in a file, and tests on which that clashes.
fn with_scratch_file() -> Workdir {
    let script = "cat > scratch.txt; sleep 0.2; perfectplay solve scratch.txt";
    let workdir = Workdir::with(&[("p.sh", script)]);
    for stones in 1..=4 {
        workdir.write(&format!("t/{stones}.in"), format!("{stones} 0\n"));
    }
    workdir
}

#[test]
fn parallel_runs_that_share_a_file_are_warned_of_and_repeated() {
    let workdir = with_scratch_file();
    let ran = workdir.shell("perfectplay grade t --run 'sh p.sh' -j 4");
    ran.exits(0).says("warning: ./scratch.txt was written to").says("--run-fresh-folder");
    assert_eq!(workdir.shell("perfectplay grade t --run 'sh p.sh' -j 1").exits(0).err, "");
    assert_eq!(
        workdir.shell("perfectplay grade t --run 'perfectplay solve' -j 4").exits(0).err,
        ""
    );
}

#[test]
fn no_program_passes_by_the_file_of_another() {
    let workdir = Workdir::with(&[
        ("t/1.in", "2 0"),
        ("bad.sh", "echo 0 8 > output.txt; sleep 1; cat output.txt"),
        ("good.sh", "sleep 0.3; echo 4 4 > output.txt; cat output.txt"),
    ]);
    let ran = workdir.run("grade t --run 'sh bad.sh' --run 'sh good.sh' -j 2 --format jsonl");
    assert_eq!(ran.fields("summary", &["score"]), ["0", "100"]);
}

#[test]
fn each_run_can_have_a_fresh_folder() {
    let workdir = with_scratch_file();
    workdir.write_script("main", &format!("#!/bin/sh\n{}", workdir.read("p.sh")));
    let ran = workdir.shell(
        "mkdir tmp; TMPDIR=$PWD/tmp perfectplay grade t --run 'sh p.sh' --run ./main --run \"sh -c 'true; ./main'\" -j 4 --run-fresh-folder",
    );
    assert_eq!(ran.exits(0).err, "");
    assert!(!workdir.path("scratch.txt").exists());
    assert_eq!(workdir.shell("ls -A tmp").out, "");
    for wrapper in ["exec ./main", "sh p.sh"] {
        workdir.write("wrapper.sh", wrapper);
        workdir
            .run("grade t --run 'sh wrapper.sh' --run-fresh-folder")
            .exits(2)
            .says("has no score");
    }

    workdir.write("scratch.txt", "mine");
    let command = format!("sh -c '{}'", workdir.read("p.sh"));
    let ran =
        workdir.shell(&format!("perfectplay grade t --run \"{command}\" -j 4 --run-fresh-folder"));
    assert_eq!([&ran.exits(0).err[..], &workdir.read("scratch.txt")], ["", "mine"]);
}
