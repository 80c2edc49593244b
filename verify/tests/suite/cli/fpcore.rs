//! FPCore files.

use super::accuracy::{results, ulps};
use super::programs::Folder;

const CALLED: &str = "(FPCore gap (x y) (let ([z (+ x y)]) (- z x)))
    (FPCore rough (y) :precision binary32 (* y 3))";

/// The first result for a core whose one argument is pinned by its precondition.
fn at(x: &str, properties: &str, body: &str) -> [String; 2] {
    let folder = Folder::new().script(
        "one.fpcore",
        &format!("(FPCore own (x) {properties} :pre (== x {x}) {body}) {CALLED}"),
    );
    let result = &results(&folder, "one.fpcore --name own", 0)[0];
    ["expected", "got"].map(|field| result["worst"][field].as_str().unwrap().into())
}

#[test]
fn each_form_has_its_meaning_in_real_numbers_and_in_floats() {
    let single = ":precision binary32";
    for (x, properties, body, expected, got) in [
        ("1", "", "(+ (* x 0.1) 0.2)", "0.3", "0.30000000000000004"),
        ("1", single, "(- (+ x 1e-8) x)", "1e-08", "0"),
        ("1", single, "(cast (! :precision binary64 (- (+ x 1e-8) x)))", "1e-08", "1e-08"),
        ("1", "", "(+ x (! :precision binary32 1/10))", "1.1", "1.1000000014901161"),
        ("2", "", "(let ([x 3] [y x]) (- x (- y (/ 8 (* 2 y)))))", "3.0", "3"),
        ("2", "", "(let* ([x 3] [y x]) (+ (let ([x 10]) x) (* x y)))", "19.0", "19"),
        (
            "2",
            "",
            "(let ([e 1] [if* 2] [pi-2 3]) (+ (+ e if*) (- pi-2 E)))",
            "3.281718171540955",
            "3.281718171540955",
        ),
        ("2", "", "(if (and (< 1 x 3) (not (!= x 1 2))) (pow (- x) 2) 0)", "4.0", "4"),
        ("-2", "", "(fmax (fabs x) (+ 0x1.8p1 (digits 5 -1 10)))", "3.5", "3.5"),
        ("2", ":spec (sqrt x)", "1.5", "1.4142135623730951", "1.5"),
        (
            "1",
            "",
            "(+ x 1e-16 1e-16 (- 9 3 6) (* 0 2 3) (- (/ 8 2 2 2) (/ x)))",
            "1.0000000000000002",
            "1",
        ),
        ("1", ":precision real", "(- (+ x 1e-30) x)", "1e-30", "1e-30"),
        (
            "1",
            "",
            "(- (! :precision real (+ x (sqrt 1e-60))) (+ x 1e-20))",
            "-9.999999999e-21",
            "1e-30",
        ),
        ("1", "", "(- (cast (! :precision real (+ x 1e-30))) x)", "1e-30", "0"),
        ("1", "", "(if (< x (! :precision real (+ x 1e-30)) INFINITY) 2 3)", "2.0", "2"),
        ("1", "", "(+ (gap x 1e-20) (gap 1e-20 x))", "1.0", "1"),
        ("1", "", "(gap x 1e-20)", "1e-20", "0"),
        ("1", "", "(! :precision real (gap x 1e-20))", "1e-20", "1e-20"),
        ("1", "", "(rough (/ x 10))", "0.3", "0.30000001192092896"),
        ("1", "", "(- (+ 1e16 1) 1e16)", "1.0", "0"),
    ] {
        assert_eq!(at(x, properties, body), [expected, got], "{body}");
    }
}

#[test]
fn what_is_not_supported_is_listed_and_the_rest_runs() {
    let folder = Folder::new().script(
        "set.fpcore",
        r#"; a comment (
        (FPCore (n) :name "loop" (while (< i n) ([i 0 (+ i 1)]) i))
        (FPCore wide (x) :precision binary80 x)
        (FPCore (x) :name "up" :round toPositive (+ x 1))
        (FPCore (x) :name "a \"root\"" :pre (and (>= x 1) (< (* x x) 1e20)) (- (sqrt (+ x 1)) (sqrt x)))
        (FPCore (x) (remainder x 2))
        (FPCore (x) :name "past the floats" :pre (< 1e400 x 1) x)
        (FPCore (x) :name "empty" :pre (< 2 x 1) x)
        (FPCore again (x) (again x))"#,
    );
    let all = results(&folder, "set.fpcore --cases 5000", 0);
    let reasons = [
        ("loop", "a loop"),
        ("wide", "binary80"),
        ("up", "toPositive"),
        ("FPCore 5", "remainder"),
        ("past the floats", "no value"),
        ("empty", "no value"),
        ("again", "recursion"),
    ];
    for (name, reason) in reasons {
        let result = all.iter().find(|result| result["name"] == name).unwrap();
        assert!(
            result["worst"].is_null() && result["reason"].as_str().unwrap().contains(reason),
            "{result}"
        );
    }
    let x: f64 = all[3]["worst"]["case"].as_str().unwrap().parse().unwrap();
    assert!((1.0..1e10).contains(&x) && ulps(&all[3]) > 1e9);

    let root = "set.fpcore --cases 5000 --name 'a \"root\"'";
    let both = results(&folder, &format!("{root} --candidate '1/(sqrt(x+1) + sqrt(x))'"), 0);
    assert!(both.len() == 2 && ulps(&both[1]) <= 3.0);
    results(&folder, &format!("{root} --ulps 100"), 1);
    results(&folder, "set.fpcore --cases 100 --ulps 1e15", 3);
    assert_eq!(folder.run("accuracy set.fpcore --name root").status, 2);
    let open =
        Folder::new().script("open.fpcore", "(FPCore (x)\n (+ x 1])").run("accuracy open.fpcore");
    assert!(open.status == 2 && open.err.contains("line 2: this bracket"), "{open:?}");
}
