"""Every built-in language, with its real compiler."""

import json

import pytest
from support import BINARY, run

# Each recurses 100,000 calls deep and leaves garbage, as contest programs do. BODY is replaced.
PROGRAMS = {
    "ann.c": """#include <stdio.h>
int deep(int n) { volatile char pad[200]; pad[0] = 1; return n ? deep(n - 1) + pad[0] : 0; }
int main() { int n; scanf("%d", &n); deep(100000); BODY; printf("%d %d\\n", 2 * n, 2 * n); }
""",
    "ann.cpp": """#include <iostream>
#include <numeric>
int main() { int n; std::cin >> n; BODY; std::cout << std::midpoint(n, 3 * n) << " 4"; }
""",
    "ann lee.rs": """fn main() {
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap()[..1].parse().unwrap();
    BODY;
    println!("{} 4", 2 * n);
}
""",
    "ann.java": """\ufeffpackage homework;
// Grüße
public class Solution {
    static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + new int[2000].length; }
    public static void main(String[] arguments) {
        int n = new java.util.Scanner(System.in).nextInt();
        deep(100000);
        BODY;
        System.out.println(2 * n + " 4");
    }
}
""",
    "ann.py": """n = int(input().split()[0])
BODY
print(2 * n, 4)
""",
    "ann.js": """const deep = (n) => (n ? deep(n - 1) + new Array(1000).length : 0);
const n = parseInt(require("fs").readFileSync(0, "utf8"));
deep(100000);
BODY;
console.log(2 * n, 4);
""",
}
CRASHES = {
    "ann.c": "return 3",
    "ann.cpp": "throw 1",
    "ann lee.rs": "panic!()",
    "ann.java": "n /= n - 2",
    "ann.py": "n //= 0",
    "ann.js": "null.x",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_source_passes_crashes_or_fails_to_compile(name, tmp_path):
    (tmp_path / "1.in").write_text("2 0\n")
    bodies = {"ok": "", "runtime-error": CRASHES[name], "compile-error": ")("}
    for verdict, body in bodies.items():
        (tmp_path / "class" / verdict).mkdir(parents=True)
        source = PROGRAMS[name].replace("BODY", body)
        (tmp_path / "class" / verdict / name).write_text(source, newline="\r\n")
    words = ["grade", "1.in", "class", "--format", "jsonl", "--run-memory-limit", "256MiB"]
    output = run(BINARY, *words, "--run-time-limit", "60s", cwd=tmp_path, check=False)
    tests = [record for record in map(json.loads, output.splitlines()) if record["type"] == "test"]
    assert [test["verdict"] for test in tests] == sorted(bodies), tests
    assert "error" in tests[0]["message"].lower() and "perfectplay-" not in output


def test_java_as_students_write_it(tmp_path):
    answer = 'public static void main(String[] a) {{ {}; System.out.println("4 4"); }}'
    files = {
        "1.in": "2 0\n",
        "class/array.java": f"class Main {{ {answer.format('int[] big = new int[100_000_000]')} }}",
        "class/empty.java": "",
        "class/latin.java": f"// José\nclass Main {{ {answer.format('')} }}",
        "class/project/src/Game.java": f"public class Game {{ {answer.format('new Util()')} }}",
        "class/project/src/Util.java": "class Util {}",
        "class/project/src/module-info.java": "module project {}",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="cp1252")
    words = ["grade", "1.in", "class", "--run-time-limit", "60s", "-o", "report.txt"]
    rows = run(BINARY, *words, "--gradebook", "-", cwd=tmp_path, check=False).splitlines()
    scores = [row.split(",")[:2] for row in rows[1:]]
    assert scores == [["array", "100"], ["empty", "0"], ["latin", "100"], ["project", "100"]]
