use itertools::Itertools;
use serde_json::{Value, json};

use super::{Ran, feed, run};

fn column(ran: &Ran, field: &str) -> Value {
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.json()["players"].as_array().unwrap().iter().map(|player| player[field].clone()).collect()
}

#[test]
fn matches_the_reference_values_by_either_method() {
    let games: Vec<Value> = serde_json::from_str(include_str!("../../data/voting.json")).unwrap();
    for game in games {
        let (quota, weights) = (&game["quota"], game["weights"].as_array().unwrap());
        let mut spellings = vec![format!("{quota} {}", weights.iter().join(" "))];
        if weights.len() < 20 {
            // The same game, with weights too large for a table.
            let heavy = weights.iter().enumerate().map(|(at, weight)| {
                if weight == 0 { "0".into() } else { format!("{weight}.000000000000{at:02}1") }
            });
            spellings.push(format!("{quota} {}", heavy.format(" ")));
        }
        for arguments in spellings {
            let both = run(&format!("power --json --quota {arguments}"));
            assert_eq!(
                [column(&both, "shapley"), column(&both, "swings")],
                [game["shapley"].clone(), game["swings"].clone()]
            );
            assert_eq!(
                column(
                    &run(&format!("power --json --index banzhaf --quota {arguments}")),
                    "swings"
                ),
                game["swings"]
            );
        }
    }
}

#[test]
fn counts_wider_than_any_machine_integer_are_exact() {
    let ran = run(&format!("power --json --quota 151 {}", ["1"; 301].join(" ")));
    assert_eq!(column(&ran, "swings")[0], rug::Integer::from(300).binomial(150).to_string());
    assert_eq!(column(&ran, "shapley")[300], "1/301");
}

#[test]
fn a_quota_means_what_it_says_and_the_rule_is_stated() {
    for (quota, swings, rule) in [
        ("51", ["3", "1", "1"], "at least 51, out of 100"),
        ("50", ["3", "1", "1"], "at least 50, out of 100"),
        ("'>50'", ["3", "1", "1"], "more than 50, out of 100"),
        ("60%", ["3", "1", "1"], "at least 60 (60%), out of 100"),
        ("'> 60 %'", ["2", "2", "0"], "more than 60 (60%), out of 100"),
        ("2/3", ["2", "2", "0"], "at least 200/3 (2/3), out of 100"),
        ("'>=9/10'", ["2", "2", "0"], "at least 90 (9/10), out of 100"),
        ("'>9/10'", ["1", "1", "1"], "more than 90 (9/10), out of 100"),
        ("10.5", ["2", "2", "0"], "at least 10.5, out of 100"),
    ] {
        assert_eq!(
            column(&run(&format!("power --json --quota {quota} 50 40 10")), "swings"),
            json!(swings),
            "{quota}"
        );
        assert!(run(&format!("power --quota {quota} 50 40 10")).out.contains(rule), "{quota}");
    }
    assert_eq!(
        column(&run("power --json --quota 0.8 0.1 0.7 0"), "banzhaf"),
        json!(["1/2", "1/2", "0"])
    );
}

#[test]
fn what_has_no_answer_or_will_not_fit_is_refused() {
    let many = (0..190).map(|i| 20_000 + 37 * i + i * i % 11).join(" ");
    for (arguments, cause) in [
        ("101 50 40 10", "unreachable"),
        ("'>100%' 50 40 10", "unreachable"),
        ("0 1 2", "above 0"),
        ("half 1 2", "write it like"),
        ("1 1 -2", "negative"),
        ("1 1,5 2", "comma"),
        ("1 absent.csv", "absent.csv"),
        ("1 1e99 1", "2^127"),
        (&format!("'>50%' {many}"), "--index banzhaf would fit"),
    ] {
        let ran = run(&format!("power --quota {arguments}"));
        assert!(ran.status == 2 && ran.err.contains(cause), "{arguments}: {ran:?}");
    }
}

#[test]
fn sheets_as_they_are_saved_give_the_same_voters() {
    for sheet in [
        "Ann,1250.5\n\"Bo, jr\",40\nCy,0\n",
        "\u{feff}name,weight\r\nAnn,1250.5\r\n\r\n\"Bo, jr\", 40 \r\n,\r\nCy,0",
        "Council of 2024;\n;\nPartei;Stimmen\nAnn;1.250,5\nBo, jr;40\nCy;0\nSumme;1.290,5\n",
        "sep=;\nAnn;1250,5\nBo, jr;40\nCy;0\n",
        "Ann,\"1250,5\"\n\"Bo, jr\",40\nCy,0\n",
        "Ann,\"1,250.5\"\r\"Bo, jr\",40\rCy,0\r,\"1,290.5\"\r",
        "Party\t2021\nAnn\t1\u{a0}250.5\nBo, jr\t40\nCy\t0\n",
        "no,name,weight\n1,Ann,1250.5\n2,\"Bo, jr\",40\n3,Cy,0\n",
        "Council, 2024\nAnn;1250,5\nBo, jr;40\nCy;0\nSource: our own;\n",
        "Diet,2021\nBloc,Party,Seats\nLeft,Ann,1250.5\n,\"Bo, jr\",40\nRight,Cy,0\n,All seats in total,1290.5\n",
        "Party,Seats,Founded\nAnn,1250.5,1950\n\"Bo, jr\",40,1990\nCy,0,2001\n",
        ",1250.5,Ann,\n,40,\"Bo, jr\",\n,0,Cy,\n",
    ] {
        let ran = feed("power --json --quota 50% -", sheet);
        assert_eq!(
            [column(&ran, "name"), column(&ran, "weight")],
            [json!(["Ann", "Bo, jr", "Cy"]), json!(["1250.5", "40", "0"])],
            "{sheet}"
        );
    }
    assert_eq!(column(&feed("power --json --quota 1 -", "5\n7\n"), "weight"), json!(["5", "7"]));
}

#[test]
fn a_sheet_in_doubt_gets_a_message() {
    for (sheet, cause, option) in [
        ("a;1.250\nb;40\n", "line 1: the weight `1.250` could have", "--decimal comma"),
        ("a,\"1,250\"\nb,40\n", "--decimal", "--decimal point"),
        ("x,old,new\na,3,1250\nb,9,40\n", "--column", "--column NEW"),
        ("a,1,5\nb,2\nc,3\n", "line 1", ""),
        ("name,weight\na,1,5\nb,2,5\n", "decimal commas", ""),
        ("x,old,new\na,3,1250\nb,2,40\n", "--column", "--column 3"),
        ("Land,2023,2024\na,3,1250\nb,2,40\n", "--column", "--column 2024"),
        ("Land,2024\na,125\nb,40\n", "could be a year", ""),
        (
            "Party,Seats,Founded\na,40*,1950\nb,35*,1990\nc,25,2001\n",
            "line 2: the weight `40*`",
            "",
        ),
        ("name,weight\na,\nb,\nc,25\n", "line 2", ""),
        ("Points,Name,Founded\n1,a,1950\n2,b,1990\n3,c,2001\n", "--column", ""),
        ("Weight\n1,5\n2,5\n3,25\n", "decimal commas", ""),
        ("a,5O\nb,40\n", "line 1: the weight `5O`", ""),
        ("name,weight\na,\nb,40\n", "line 2", ""),
        ("a,1\n\n\nb,many\n", "line 4", ""),
        ("a,1\nb,-2\n", "negative", ""),
        ("a,1\nb,2\nTotal,4\n", "total", ""),
        ("a,50%\nb,0.4\n", "percent", ""),
        ("", "no weight", ""),
    ] {
        let ran = feed("power --quota 1 -", sheet);
        assert!(ran.status == 2 && ran.err.contains(cause), "{sheet}: {ran:?}");
        if !option.is_empty() {
            assert_eq!(
                column(&feed(&format!("power --json --quota 1 {option} -"), sheet), "weight"),
                json!(["1250", "40"])
            );
        }
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    assert!(feed("power --quota 1 -", "\"a\x1b[2J\nb\",1\n").out.contains("a\\u{1b}[2J b"));
}
