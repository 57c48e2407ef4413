//! Solutions in C, each with bugs that can be switched on.

/// The source of the solution with this name. Bug 0 is none.
pub fn source(name: &str, bug: u32) -> String {
    let text = match name {
        "double-move" => include_str!("../programs/double_move.c"),
        "pile-pairs" => include_str!("../programs/pile_pairs.c"),
        "subtraction" => include_str!("../programs/subtraction.c"),
        "coin_row" => include_str!("../programs/coin_row.c"),
        "graph_tokens" => include_str!("../programs/graph_tokens.c"),
        _ => panic!("there is no solution of {name}"),
    };
    format!("#define BUG {bug}\n{text}")
}
