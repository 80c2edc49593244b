//! Answers as a report shows them.

use counterplay::internals::judge::compare::lines::marked;
use counterplay::internals::judge::compare::output::excerpt;
use counterplay::internals::text::{counted, grouped};

fn shown(right: &str, got: &str, word: usize) -> [Option<String>; 2] {
    marked(right.as_bytes(), got.as_bytes(), Some(word)).unwrap()
}

/// The marked line of the right answer, and the mark, where that is the second line.
fn second_line(right: &str, got: &str, word: usize) -> [String; 2] {
    let [right, _] = shown(&format!("0\n{right}"), &format!("0\n{got}"), 1 + word);
    [1, 2].map(|nth| right.as_ref().unwrap().lines().nth(nth).unwrap().into())
}

#[test]
fn only_answers_of_several_lines_are_marked() {
    assert_eq!(marked(b"1 2\n\n", b"1 3", Some(1)), None);
    assert_eq!(shown("1\n2\n3", "", 0), [Some("1\n^ line 1\n2\n3".into()), None]);
    assert_eq!(
        shown("1\n2", "1", 1),
        ["1\n2\n^ line 2", "1\n^ it ends here"].map(|text| Some(text.into()))
    );
}

#[test]
fn lines_far_from_the_mark_are_counted() {
    let lines = String::from_iter((1..=20).map(|line| format!("{line}\n")));
    let [right, _] = shown(&lines, "1", 9);
    assert_eq!(right.unwrap(), "… 6 lines …\n7\n8\n9\n10\n^ line 10\n11\n12\n13\n14\n… 6 lines …");
}

#[test]
fn the_mark_goes_under_the_first_letter_that_differs_in_a_long_word() {
    for (right, got, column) in [
        ("ab cd ####", "ab cd ###.", 9),
        ("ab cd ###", "ab cd ##.", 8),
        ("ab cd ##", "ab cd #.", 6),
        ("ab cd 1234", "ab cd 1235", 6),
        ("ab é ééé", "ab é ééè", 5),
    ] {
        assert_eq!(second_line(right, got, 2), [right.into(), format!("{:column$}^ line 2", "")]);
    }
}

#[test]
fn a_long_line_is_shown_around_the_mark() {
    let at = |column: usize| {
        let [right, got] =
            ["x", "y"].map(|own| format!("{}{own}{}", "a".repeat(column), "b".repeat(300)));
        let [line, mark] = second_line(&right, &got, 0);
        assert_eq!(line.chars().position(|c| c == 'x'), mark.find('^'));
        (mark.find('^').unwrap(), line.chars().count())
    };
    assert_eq!([66, 67, 500].map(at), [(66, 101), (34, 102), (34, 102)]);
    let [wide, _] = second_line(&"𝑥".repeat(300), "y", 0);
    assert_eq!(wide, "𝑥".repeat(100) + "…");
}

#[test]
fn counts_are_grouped_and_an_excerpt_is_cut_only_if_it_must_be() {
    assert_eq!([999, 1000, 1_002_003].map(grouped), ["999", "1,000", "1,002,003"]);
    assert_eq!([0, 1].map(|count| counted(count, "case")), ["0 cases", "1 case"]);
    assert!(excerpt("a ".repeat(100).as_bytes(), 90).starts_with('a'));
    assert_eq!(excerpt("𝑥".repeat(300).as_bytes(), 0), "𝑥".repeat(200) + "…");
}
