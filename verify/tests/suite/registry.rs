use counterplay::internals::engine::{Outcome, Unobserved};
use counterplay::internals::games;
use counterplay::internals::judge::compare::Tolerance;

#[test]
fn every_default_domain_is_within_its_limits() {
    for problem in games::all() {
        assert_eq!(problem.domain(Some(problem.domain)).unwrap().to_string(), problem.domain);
    }
}

#[test]
fn fast_is_right_on_every_recorded_case() {
    for problem in games::all() {
        let check = problem.check("fast", Some(problem.limits), &Tolerance::default()).unwrap();
        assert!(!check.recorded.is_empty(), "{}", problem.name);
        for case in &check.recorded {
            let record = check.run_input(&vec![case.clone()].into(), &Unobserved);
            assert_eq!(record.outcome, Outcome::Pass, "{record:?}");
        }
    }
}

#[test]
fn aliases_find_their_problem() {
    for name in ["hdu1525", "uva10368", "euclidsgame", "POJ2348"] {
        assert_eq!(games::find(name).unwrap().name, "poj2348");
    }
}

#[test]
fn every_candidate_and_oracle_is_measured_in_some_regime() {
    for topic in games::REGISTRY {
        let regimes: Vec<_> =
            topic.regimes.iter().map(|regime| (regime.problem, regime.cases(50))).collect();
        for oracle in topic.oracles {
            assert!(
                regimes.iter().any(|(_, cases)| (oracle.prepare)(cases).is_some()),
                "{}",
                oracle.name
            );
        }
        for candidate in topic.problems[0].candidates() {
            let fits = |case: &Vec<_>| {
                case.iter().all(|value| {
                    *value <= counterplay::internals::domain::Decimal::from(candidate.largest)
                })
            };
            assert!(regimes.iter().any(|(_, cases)| cases.iter().all(fits)), "{}", candidate.name);
        }
    }
}
