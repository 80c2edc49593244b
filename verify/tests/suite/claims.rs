use counterplay::internals::engine::{ClaimRecord, Smallest, Unobserved};
use counterplay::internals::games::REGISTRY;
use counterplay::internals::games::claims::Options;

/// Every claim, with the recorded cases switched off, so the engine has to find each refutation.
#[test]
fn each_claim_comes_out_as_recorded_without_its_witness() {
    let options = Options { seed: 1, recorded: false, saved: Default::default() };
    let claims =
        REGISTRY.iter().flat_map(|topic| topic.claims.iter().map(move |claim| (topic, claim)));
    let records: Vec<ClaimRecord> =
        claims.map(|(topic, claim)| claim.test(topic, &options, &Unobserved).claim).collect();
    for record in &records {
        assert_eq!(record.observed, record.expected, "{record:?}");
        assert!(record.findings.strategies.iter().all(|share| share.name != "recorded"));
    }
    let findings = |id| &records.iter().find(|record| record.id == id).unwrap().findings;

    for (id, counts) in [
        ("post-two-decimals", (26_532_801, 6126, 0)),
        ("post-no-tie-window", (26_532_801, 5366, 203)),
        ("gamble", (4096 * 4096, 0, 0)),
        ("golden-integers", (4096 * 4096, 0, 0)),
        ("second-reply", (7, 0, 1)),
    ] {
        let found = findings(id);
        assert!(found.exhaustive, "{id}");
        assert_eq!((found.cases, found.ties, found.failures), counts, "{id}");
    }
    for id in ["gamble", "golden-integers", "continued-fraction"] {
        let oracles: Vec<_> = findings(id).oracles.iter().map(|share| &share.name).collect();
        assert_eq!(oracles, ["minimax"], "{id}");
    }

    use Smallest::{Found, Proved};
    for (id, case, got, expected, smallest) in [
        ("post-no-tie-window", "17 1 0.75 0.96", "0.13", "0.12", Proved),
        ("post-any-decimals", "39 1 0.0001 0.9999", "nan", "0.00", Found),
        ("post-near-fair", "5 3 0.5 0.4999999997", "0.62", "0.63", Proved),
        ("post-larger-stakes", "161 1 0.1 0.9", "0.00", "0.01", Proved),
        (
            "post-outside-guard",
            "1 1 0.5 0.5000001",
            "0.4999998999411899",
            "0.49999990000000005",
            Proved,
        ),
        ("post-guard-order", "1 0 0 0", "0.00", "1.00", Proved),
        ("opening-game", "11 7", "a move to 4 3", "a move to 7 4", Found),
        ("gamble-unsorted", "1 2", "y wins", "l wins", Proved),
        ("gamble-zero", "1 0", "division by zero", "y wins", Proved),
        ("second-reply", "25 7", "a move to 18 7", "a move to 11 7", Found),
        ("families-from-1", "1 1", "(2,1) lost", "(2,1) won", Proved),
        ("families-complete", "6 4", "l wins", "y wins", Proved),
        ("families-coprime", "7 5", "l wins", "y wins", Proved),
        ("golden-f64", "165580141 102334155", "y wins", "l wins", Found),
    ] {
        let found = findings(id).counterexample.as_ref().unwrap();
        // The sign of a nan depends on the processor.
        let shown =
            (&*found.case, found.got.trim_start_matches('-'), &*found.expected, found.smallest);
        assert_eq!(shown, (case, got, expected, smallest), "{id}");
    }
}
