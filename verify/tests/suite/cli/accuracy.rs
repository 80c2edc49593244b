//! `counterplay accuracy`

use serde_json::Value;

use super::programs::Folder;

pub fn results(folder: &Folder, arguments: &str, status: i32) -> Vec<Value> {
    let ran = folder.run(&format!("accuracy --json {arguments}"));
    assert_eq!((ran.status, &ran.json()["format"]), (status, &1.into()), "{ran:?}");
    ran.json()["results"].as_array().unwrap().clone()
}

pub fn ulps(result: &Value) -> f64 {
    result["worst"]["ulps"].as_str().unwrap().parse().unwrap()
}

#[test]
fn it_climbs_to_the_errors_of_formulas_and_of_programs() {
    let folder = Folder::new();
    for (name, input, oracle, least) in [
        ("ratio", "x:f64(0.01..100)", "(1-x^7)/(1-x^19)", 3e7),
        ("exp", "x:f64(0.01..100)", "exp(x) - 2", 1e15),
        ("quartic", "x:f64(0.01..100)", "x^4 - 4*x^2 + 4", 1e15),
        ("sine", "x:f64(0.01..100)", "1 - sin(x)", 1e15),
        ("circle", "x:f64(0.1..0.9) y:f64(0.1..100)", "x^2 + y^2 - 2", 1e15),
    ] {
        for subject in [String::new(), format!("--framing eof -- ./floats {name}")] {
            let result = &results(
                &folder,
                &format!("--input '{input}' --oracle '{oracle}' --cases 100000 {subject}"),
                0,
            )[0];
            let [expected, got] = ["expected", "got"]
                .map(|field| result["worst"][field].as_str().unwrap().parse().unwrap());
            let between = counterplay_core::exact::ulps::ulps_between(expected, got).unwrap();
            assert!(
                ulps(result) >= least
                    && result["worst"]["ulps"].as_str() == Some(&between.to_string()),
                "{result}"
            );
        }
    }
}

#[test]
fn against_a_reference_it_climbs_with_no_equations_to_go_by() {
    let arguments = "--input 'N:5..5 i:2..2 x:f64(0.1..0.7)' --ref './floats ruin careful' --framing eof --cases 50000 -- ./floats ruin";
    assert!(ulps(&results(&Folder::new(), arguments, 0)[0]) > 1e7);
}

#[test]
fn a_fault_behind_a_threshold_is_found_from_the_oracles_conditions() {
    let arguments = "--input 'x:f64(0..1000)' --oracle 'x if x < 123.456 else 2*x' --candidate 'x if x <= 123.456 else 2*x' --cases 20000";
    assert_eq!(results(&Folder::new(), arguments, 0)[0]["worst"]["case"], "123.456");
}

#[test]
fn the_report_names_the_operation_the_ranges_and_how_sure_it_is() {
    let folder = Folder::new();
    let arguments = "--input 'x:f64(-1..1)' --oracle 'expm1(x)' --cases 20000 --candidate 'exp(x) - 1' --candidate 'expm1(x) # <b>'";
    let report = folder.run(&format!("accuracy {arguments} --report errors.html")).out;
    assert!(
        report.starts_with("exp(x) - 1: worst found 4,")
            && report.contains("exp(x) - 1\n                      ^"),
        "{report}"
    );
    let [rough, sound] = &results(&folder, arguments, 0)[..] else { panic!() };
    let end = |end: &str| rough["large"][0][end].as_str().unwrap().parse::<f64>().unwrap();
    assert!((-0.1..-0.001).contains(&end("from")) && (0.001..0.1).contains(&end("to")), "{rough}");
    assert!(ulps(sound) == 0.0 && sound["large"][0].is_null() && sound["worst"]["cause"].is_null());
    assert_eq!(sound["distribution"].as_array().unwrap().len(), 1);
    let page = std::fs::read_to_string(folder.path().join("errors.html")).unwrap();
    assert!(page.matches("<svg").count() == 1 && page.matches("<circle").count() > 250);
    assert!(!page.contains("<b>") && !page.contains("<script") && !page.contains("src="));

    let swept = folder
        .run("accuracy --input 'x:f32(1..1.001)' --oracle 'x/3' --candidate 'x*(1/3)' --cases 1e5")
        .out;
    assert!(swept.starts_with("x*(1/3): worst 1 ulp, on the whole domain"), "{swept}");
}

#[test]
fn a_nan_is_an_infinite_error_and_hides_no_finite_one() {
    let result = &results(
        &Folder::new(),
        "--input 'x:f64(-1..1000)' --oracle '(exp(x) - 1)/(exp(x) + 1)' --cases 20000",
        0,
    )[0];
    assert!(
        result["worst"]["ulps"] == "inf"
            && result["worst_finite"]["ulps"].as_str().unwrap().len() > 15,
        "{result}"
    );
}

#[test]
fn the_status_says_whether_a_bound_was_passed() {
    let folder = Folder::new().script(
        "p.toml",
        "input = 'x:f64(1..2)'\noracle = 'x/3'\ncandidate = 'x*(1/3)'\nulps = 0\ncases = 2000",
    );
    results(&folder, "p.toml", 1);
    results(&folder, "p.toml --ulps 1", 0);
    assert_eq!(results(&folder, "p.toml --candidate x/3", 0).len(), 1);
    assert!(results(&folder, "p.toml --oracle 'log(-x)'", 3)[0]["worst"].is_null());
    assert!(ulps(&results(&folder, "ruin --candidate post --cases 2000", 0)[0]) > 1e6);
    for arguments in [
        "p.toml --digits 2",
        "p.toml --name x",
        "p.toml --candidate 'x +'",
        "euclid --candidate gamble",
        "--input x:f64",
    ] {
        assert_eq!(folder.run(&format!("accuracy {arguments}")).status, 2, "{arguments}");
    }
}

#[test]
fn it_measures_saved_cases_and_overwrites_no_input() {
    let problem = "input = 'n:1..1e15'\noracle = 'n / 7'\n";
    let folder = Folder::new()
        .script("own.toml", problem)
        .script("mac.fpcore", "; a comment\r(FPCore (x) (+ x 1))\r");
    std::fs::create_dir(folder.path().join("counterplay-cases")).unwrap();
    let folder = folder.script("counterplay-cases/own.toml.txt", "123456789123\n");
    let found = results(&folder, "own.toml --cases 99 --candidate 'n/7 + (n == 123456789123)'", 0);
    assert_eq!(found[0]["worst"]["case"], "123456789123");
    assert_eq!(results(&folder, "mac.fpcore --cases 99", 0).len(), 1);

    assert_eq!(folder.run("accuracy own.toml --cases 99 --report own.toml").status, 2);
    assert_eq!(std::fs::read_to_string(folder.path().join("own.toml")).unwrap(), problem);
}

#[test]
fn an_error_that_does_not_come_again_is_kept_and_is_no_pass() {
    let once = "read n; if [ $n = 2 ] && [ ! -e seen ]; then touch seen; echo 5; else echo $n; fi";
    let folder = super::programs::Folder::new().script("once", once);
    let ran = folder.run("accuracy --json --input n:1..3 --oracle n/1 --exhaustive -- sh once");
    let worst = &ran.json()["results"][0]["worst"];
    assert!(ran.status == 3 && worst["case"] == "2" && worst["ulps"] != "0", "{ran:?}");
}

#[test]
fn a_nan_on_a_case_beyond_the_oracle_is_no_pass() {
    let oracle = "F(k) = 0.5 if k == 0 else F(k-1); F(1 if n < 9 else 1e6)";
    let options =
        format!("accuracy --input n:1..9 --oracle '{oracle}' --budget 1000 --cases 99 --ulps 1");
    let status =
        |last| super::run(&format!("{options} --candidate '0.5 if n < 9 else {last}'")).status;
    assert_eq!(["0.5", "sqrt(-1.0)"].map(status), [0, 3]);
}
