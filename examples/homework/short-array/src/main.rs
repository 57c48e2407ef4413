fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    for _ in 0..next() {
        let heap = next();
        let takes: Vec<usize> = (0..next()).map(|_| next()).collect();
        let mut wins = [false; 1000];
        for left in 0..=heap {
            wins[left] = takes.iter().any(|&take| take <= left && !wins[left - take]);
        }
        println!("{}", if wins[heap] { "First" } else { "Second" });
    }
}
