//! Every claim of a report, held to an enumeration of the domain. The declaration, the wrong
//! inputs, the gaps of the oracle, the budget and the mode are drawn at random.

use std::collections::HashSet;

use counterplay::internals::domain::{Case, Domain};
use counterplay::internals::engine::generate::Source;
use counterplay::internals::engine::generate::sweep::Sweep;
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::Value;

use crate::cli::programs::Folder;
use crate::common::{cases, domain};

/// What follows a first field `n`.
const TAILS: &[&str] = &[
    "",
    " m:-9..9",
    " m:1..n k:0..3",
    " p:0.00..0.30",
    " p:0.00..0.30 where p > 0",
    " m:0..20 where (n + m) % 3 != 1",
    " s[1..5]:a..b",
    " v[1..3]:0..3",
    " k:0..3; x[k]:-1..2",
    " k:1..3; x[k]:1..5 distinct",
    "; (\"a\" x:1..3 | \"b\" | \"c\" | \"d\")[1..2]",
    " k:2..3; (u:1..k v:1..k)[k-1] tree",
    " k:1..3; (x:prev(x,0)+1..5)[k]",
    " k:0..2; a[2]:1..3; (y:a)[k]",
    "; (\"a\" x:1..2 | \"d\" y:before(x))[1..3] distinct(y)",
    " x:1e40..1e40 y:-11..min(x,12)",
];

/// More steps than the budget of 1,000 allows.
const TOO_LONG: &str = "min(1 + k for k in 0..100000)";

#[derive(Debug)]
struct Trial {
    spec: String,
    framing: &'static str,
    /// A program is wrong where its hash is 0 modulo this, and a formula where n is.
    modulus: u32,
    is_formula: bool,
    /// The value of n on which the oracle has no answer, runs out of steps, and the formula does.
    undefined: i64,
    beyond_oracle: i64,
    beyond_formula: i64,
    budget: String,
    shards: u64,
    is_map: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Truth {
    Right,
    Wrong,
    Undefined,
    Unjudged,
}

fn all_cases(domain: &Domain) -> Vec<Case> {
    let sweep = Sweep::new(domain, 1 << 20).unwrap();
    cases(&sweep, 0..sweep.size())
}

/// As the program logs it.
fn logged(domain: &Domain, case: &Case) -> String {
    domain.write(case).split_whitespace().map(|word| format!("{word},")).collect()
}

/// The cases that the `exhausted` row names, as values.
fn named_by(row: &str, whole: &Domain) -> Vec<Case> {
    let (row, is_coarse) =
        row.split_once(", with numbers of").map_or((row, false), |(row, _)| (row, true));
    let as_declaration = row.split(", ").flat_map(|part| {
        let (names, values) = part.split_once(' ').unwrap_or((part, ""));
        let values = values.replace(" or ", "..");
        let (range, places) = values
            .split_once(" (")
            .map_or((&*values, 0), |(range, rest)| (range, rest[..1].parse().unwrap()));
        let (low, high) = range.split_once("..").unwrap_or((range, range));
        let low = low.parse().map_or(low.into(), |low: f64| format!("{low:.places$}"));
        names.split(',').map(|name| format!("{name}:{low}..{high}")).collect_vec()
    });
    let spec = if whole.has_rules() { row.into() } else { as_declaration.collect_vec().join("; ") };
    let is_named = |case: &Case| {
        !is_coarse || case.iter().all(|value| (value.to_rational() * 10u8).is_integer())
    };
    all_cases(&domain(&spec)).into_iter().filter(is_named).collect()
}

impl Trial {
    fn draw(rng: &mut Pcg64Mcg) -> Self {
        let (tail, top) = (TAILS.choose(rng).unwrap(), rng.random_range(1..=4));
        let spec = format!("n:1..{}{tail}", if tail.is_empty() { 40 * top } else { top });
        let (is_formula, size) = (rng.random_ratio(1, 4), all_cases(&domain(&spec)).len() as u32);
        let some = rng.random_range(0..size + size / 2);
        let (budget, shards) = match rng.random_range(0..10) {
            0..=4 => (format!("--cases {some} --seed {}", rng.random::<u8>()), 1),
            5 => ("--time 20s".into(), 1),
            6 => (format!("--exhaustive --cases {some}"), 1),
            mode => ("--exhaustive".into(), mode - 6),
        };
        let mut gap = || if rng.random_ratio(1, 4) { rng.random_range(1..=top) } else { 0 };
        Self {
            undefined: gap(),
            beyond_oracle: gap(),
            beyond_formula: if is_formula { gap().max(gap()) } else { 0 },
            framing: if !spec.contains(';') && rng.random() { "eof" } else { "single" },
            modulus: *[0, 0, 3, size / 4 + 2, size + 1].choose(rng).unwrap(),
            is_map: rng.random_ratio(2, 5),
            spec,
            is_formula,
            budget,
            shards,
        }
    }

    fn truth(&self, domain: &Domain, case: &Case) -> Truth {
        let n = case[0].to_f64() as i64;
        let bytes = logged(domain, case).replace(',', "").into_bytes();
        let hash =
            bytes.iter().fold(0u32, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let key = if self.is_formula { n as u32 } else { hash };
        match () {
            () if n == self.undefined => Truth::Undefined,
            () if n == self.beyond_oracle || n == self.beyond_formula => Truth::Unjudged,
            () if key.checked_rem(self.modulus) == Some(0) => Truth::Wrong,
            () => Truth::Right,
        }
    }

    fn report(&self, folder: &Folder) -> Value {
        let Self {
            spec, framing, modulus, undefined, beyond_oracle, beyond_formula, budget, ..
        } = self;
        let subject = if self.is_formula {
            let wrong = if *modulus == 0 { "0".into() } else { format!("n % {modulus} == 0") };
            format!("--candidate '{TOO_LONG} if n == {beyond_formula} else 1 + ({wrong})'")
        } else {
            format!("--no-sanitize --framing {framing} -- planted.c {framing} {modulus}")
        };
        let oracle =
            format!("undefined if n == {undefined} else {TOO_LONG} if n == {beyond_oracle} else 1");
        let map = if self.is_map { "--map" } else { "" };
        let check = |shard: &str| {
            folder.run(&format!("check --json --input '{spec}' --oracle '{oracle}' --budget 1000 {budget} {map} {shard} {subject}"))
        };
        let mut ran = None;
        for index in (1..=self.shards).filter(|_| self.shards > 1) {
            let shard = check(&format!("--shard {index}/{}", self.shards));
            std::fs::write(folder.path().join(format!("{index}.json")), shard.out).unwrap();
            let files = (1..=self.shards).map(|index| format!("{index}.json")).join(" ");
            ran = Some(folder.run(&format!("merge --json {files}")));
        }
        let ran = ran.unwrap_or_else(|| check(""));
        let report = ran.json()["checks"][0].take();
        let status = [("pass", 0), ("fail", 1), ("incomplete", 3)]
            .map(|(outcome, status)| (outcome.into(), status));
        assert!(status.contains(&(report["outcome"].clone(), ran.status)), "{ran:?}");
        report
    }

    /// Returns the claims that the report made.
    fn hold_to_enumeration(&self) -> Vec<&'static str> {
        let folder = Folder::new().script("planted.c", include_str!("../programs/planted.c"));
        let (domain, report) = (domain(&self.spec), self.report(&folder));
        let log = std::fs::read_to_string(folder.path().join("seen.txt")).unwrap_or_default();
        let (all, seen) = (all_cases(&domain), log.lines().collect::<HashSet<_>>());
        let truth = |case: &Case| self.truth(&domain, case);
        let was_sent = |case: &Case| self.is_formula || seen.contains(&*logged(&domain, case));
        let is_cleared = |case: &Case| match truth(case) {
            Truth::Right => was_sent(case),
            truth => truth == Truth::Undefined,
        };
        let count = |field: &str| report[field].as_u64().unwrap_or(0) as usize;
        let mut claims = Vec::new();
        let mut claim = |name, is_made: bool, holds: &dyn Fn() -> bool| {
            assert!(!is_made || holds(), "{name} is false of {self:#?}\n{report:#}");
            claims.extend(is_made.then_some(name));
        };

        let (is_pass, found) = (report["outcome"] == "pass", &report["counterexample"]);
        claim("pass", is_pass, &|| {
            let saw_wrong = all
                .iter()
                .any(|case| truth(case) == Truth::Wrong && seen.contains(&*logged(&domain, case)));
            !saw_wrong
                && count("failures") == 0
                && count("cases") > count("unjudged") + count("undefined")
        });
        claim("whole domain", is_pass && report["exhaustive"] == true, &|| {
            all.iter().all(is_cleared)
        });
        claim("exhausted", report["exhausted"].is_string(), &|| {
            named_by(report["exhausted"].as_str().unwrap(), &domain).iter().all(is_cleared)
        });
        let is_whole_sweep = self.budget == "--exhaustive";
        claim("counts of a sweep", is_whole_sweep, &|| {
            let truths = all.iter().map(truth).counts();
            let due = [Truth::Wrong, Truth::Undefined, Truth::Unjudged]
                .map(|truth| truths.get(&truth).copied().unwrap_or(0));
            count("cases") == all.len() && ["failures", "undefined", "unjudged"].map(count) == due
        });
        claim("exhaustive with failures", !is_pass && report["exhaustive"] == true, &|| {
            all.iter().all(|case| {
                truth(case) == Truth::Undefined
                    || (truth(case) != Truth::Unjudged && was_sent(case))
            })
        });
        claim("counts of a search", is_pass && !self.is_formula, &|| {
            let shares = report["strategies"]
                .as_array()
                .unwrap()
                .iter()
                .map(|share| share["cases"].as_u64().unwrap());
            seen.len() <= count("cases") && shares.sum::<u64>() == count("cases") as u64
        });
        claim("unjudged", count("unjudged") > 0, &|| {
            report["notes"].to_string().contains("is unjudged, as")
        });
        let failing = || domain.read(found["case"].as_str().unwrap()).unwrap();
        claim("counterexample", found.is_object(), &|| truth(&failing()) == Truth::Wrong);
        claim("proved", found["smallest"] == "proved", &|| {
            let best = domain.simplicity(&failing());
            all.iter().filter(|case| domain.simplicity(case) < best).all(is_cleared)
        });
        let listed = |field: &str| report[field].as_array().cloned().unwrap_or_default();
        claim("few failures", report["failing"].is_array(), &|| {
            let wrong = all
                .iter()
                .filter(|case| truth(case) == Truth::Wrong)
                .sorted_by_key(|case| domain.simplicity(case));
            wrong.map(|case| domain.line(case)).eq(listed("failing"))
        });
        let within = |region: &Value| {
            let part = crate::common::domain(&format!(
                "{} where {}",
                self.spec,
                region["where"].as_str().unwrap()
            ));
            all.iter().filter(|case| part.contains(case)).collect_vec()
        };
        let (regions, gaps) = (listed("regions"), listed("gaps"));
        claim("map", self.is_map, &|| {
            let has_failure =
                |region: &Value| region["failures"] != 0 && within(region).contains(&&failing());
            regions.iter().flat_map(within).sorted().eq(all.iter().sorted())
                && (found.is_null() || regions.iter().any(has_failure))
        });
        for region in regions.iter().chain(&gaps) {
            let (own, count) =
                (within(region), |field: &str| region[field].as_u64().unwrap_or(0) as usize);
            let truths = own.iter().map(|case| truth(case)).counts();
            let due = [Truth::Wrong, Truth::Undefined, Truth::Unjudged]
                .map(|truth| truths.get(&truth).copied().unwrap_or(0));
            claim("exhaustive region", region["basis"] == "exhaustive", &|| {
                let verdict = truths
                    .keys()
                    .exactly_one()
                    .map_or("mixed".into(), |truth| format!("{truth:?}").to_lowercase());
                let example = own
                    .iter()
                    .min_by_key(|case| (truth(case) != Truth::Wrong, domain.simplicity(case)))
                    .map(|case| domain.line(case));
                count("cases") == own.len()
                    && ["failures", "undefined", "unjudged"].map(count) == due
                    && region["verdict"] == verdict
                    && region["example"].as_str() == example.as_deref()
            });
            claim("searched region", region["basis"] == "search", &|| {
                ["failures", "undefined", "unjudged"]
                    .map(count)
                    .iter()
                    .zip(due)
                    .all(|(&count, due)| count == 0 || due > 0)
            });
            assert!(region["basis"] != "proof" || due[0] + due[1] == 0, "{self:#?}\n{report:#}");
        }
        assert!(
            report["proved"].is_null() || all.iter().all(|case| truth(case) != Truth::Wrong),
            "{self:#?}"
        );

        claims
    }
}

#[test]
fn every_claim_of_a_report_is_true_by_enumeration() {
    let rng = &mut Pcg64Mcg::seed_from_u64(1204);
    let claims = (0..200).flat_map(|_| Trial::draw(rng).hold_to_enumeration()).counts();
    assert!(claims.len() == 13 && claims.values().all(|&trials| trials >= 5), "{claims:?}");
}
