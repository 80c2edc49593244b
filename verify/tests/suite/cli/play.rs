use super::feed;

fn ending(arguments: &str, moves: &str) -> String {
    let ran = feed(&format!("play {arguments}"), moves);
    assert_eq!((ran.status, &*ran.err), (0, ""));
    ran.out.lines().last().unwrap().into()
}

#[test]
fn the_move_that_threw_the_game_away_is_named() {
    assert_eq!(
        ending("25 7", "1\n1\n1\n1\n1\n3\n"),
        "y wins. Move 1 threw the game away: from 25 7 l left 18 7, and 11 7 would have won."
    );
    assert_eq!(
        ending("7 25", "1\n2\n1\n1\n3\n"),
        "l wins. Move 2 threw the game away: from 18 7 y left 7 4, and 11 7 would have won."
    );
}

#[test]
fn perfect_play_takes_either_side() {
    assert_eq!(
        ending("25 7 --computer first", "1\n1\n"),
        "l wins. No move threw the game away: it was lost for y from the start."
    );
    assert!(ending("25 7 --computer second", "3\n1\n").starts_with("y wins. Move 1 threw"));
    assert!(ending("--computer first", "0 5\n3 2\n2\n").starts_with("y wins. No move"));
}

#[test]
fn a_bad_move_is_explained_and_asked_for_again() {
    let out =
        feed("play 25 7", "4\n0\n-1\n1 2\n\x1b\n\n99999999999999999999999\nHINT\r\n2\nhint\n").out;
    for words in [
        "the most is 3 × 7",
        "at least once",
        "`1 2` is not",
        "`\\u{1b}`",
        "The winning move is 2, leaving 11 7",
        "No move wins",
    ] {
        assert!(out.contains(words), "{words}: {out}");
    }
    assert_eq!(out.matches("25 7: l takes").count(), 9);
    assert!(out.ends_with("unfinished.\n"));
}

#[test]
fn solve_explains_with_a_perfect_game() {
    let leaves = |line: &str| -> Vec<String> {
        feed("solve euclid --explain", line)
            .out
            .lines()
            .map(|line| line.rsplit("leaving ").next().unwrap().into())
            .collect()
    };
    assert_eq!(leaves("7 25"), ["l wins", "11 7", "7 4", "4 3", "3 1", "1 0"]);
    assert_eq!(leaves("15 24"), ["y wins", "15 9", "9 6", "6 3", "3 0"]);
    assert_eq!(feed("solve hdu1204 --explain", "").status, 2);
}
