use sha2::{Digest, Sha256};

use super::baseline;
use crate::workdir::Workdir;

#[test]
fn a_seed_keeps_each_released_test_by_name_and_bytes() {
    let text = baseline("generated.txt");
    for block in text.trim().split("\n\n") {
        let (sums, names): (Vec<&str>, Vec<&str>) =
            block.lines().partition(|line| line.starts_with("--game"));
        assert!(!sums.is_empty() && !names.is_empty());
        for line in sums {
            let (flags, expected) = line.rsplit_once(' ').unwrap();
            let workdir = Workdir::with(&[]);
            workdir.run(&format!("generate {flags} -o set")).exits(0);
            let mut digest = Sha256::new();
            for name in &names {
                digest.update(workdir.read(&format!("set/data/{name}.in")));
                digest.update(workdir.read(&format!("set/data/{name}.ans")));
            }
            assert_eq!(&format!("{:x}", digest.finalize())[..16], expected, "{flags}");
        }
    }
}
