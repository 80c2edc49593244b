//! What must be true of each parser, on any text.

use std::sync::LazyLock;

use counterplay::internals::domain::{Batch, Domain, words};
use counterplay::internals::engine::generate::sweep::Sweep;
use counterplay::internals::engine::generate::{Source, bytes, recorded};
use counterplay::internals::games;
use counterplay::internals::games::nash::{GameFile, GameLayout, Unsolved};
use counterplay::internals::games::voting::{Quota, Sheet, SheetOptions, indices};
use counterplay::internals::judge::Formula;
use counterplay::internals::lang::{NumberError, SourceError, parse_number};
use counterplay::internals::problem::line::Method;
use counterplay::internals::problem::{Status, fpcore};
use counterplay_core::exact::rounding::nearest_double;
use counterplay_core::voting::fast::Wanted;

/// More values than this make a case slow, and no more telling.
const MAX_VALUES: usize = 200;

static DOMAINS: LazyLock<Vec<Domain>> = LazyLock::new(|| {
    let own = ["r:0..3 c:0..3; g[r][c]:-9.99..9.99", "n:0..9; s[n]:a..z k:0..n"];
    let own = own.into_iter().map(|spec| spec.parse().unwrap());
    games::all().map(|problem| problem.limits()).chain(own).collect()
});

pub fn number(text: &str) {
    let standard = text.parse::<f64>().ok().filter(|_| text.contains(|c: char| c.is_ascii_digit()));
    match parse_number(text) {
        Ok(number) => {
            assert!(standard.is_some() || text.contains('/'));
            if let Some(double) = standard.filter(|double| double.abs() < f64::MAX) {
                assert_eq!(nearest_double(&number), double);
            }
            assert!(
                matches!(parse_number(&number.to_string()), Err(NumberError::TooLong))
                    || parse_number(&number.to_string()) == Ok(number)
            );
        }
        Err(NumberError::TooLong | NumberError::ExponentTooLarge) => {}
        Err(_) => assert_eq!(standard, None),
    }
}

pub fn case(text: &str) {
    for domain in DOMAINS.iter() {
        for case in recorded::parse(text, domain).unwrap_or_default() {
            assert_eq!(domain.read(&domain.line(&case)), Ok(case));
        }
    }
    let words: Vec<&str> = words(text).collect();
    // A short line can ask the others for minutes of work.
    for problem in games::all().filter(|problem| !problem.limits.contains('[')) {
        let mut quick = Vec::new();
        if problem.solver().solve_plain(text.as_bytes(), &mut quick).is_some() {
            assert_eq!(
                problem.solver().solve(&words, Method::Rounded).map(String::into_bytes),
                Ok(quick)
            );
        }
        if let Err(refusal) = problem.solver().solve(&words, Method::Rounded) {
            assert_eq!(refusal.status, Status::BadUsage);
            assert!(!refusal.message.contains(char::is_control));
        }
    }
}

pub fn grammar(text: &str) {
    let domain = match text.parse::<Domain>() {
        Ok(domain) => domain.shortened(MAX_VALUES),
        Err(error) => return assert_eq!(error.to_string().lines().count(), 3),
    };
    let again: Domain = domain.to_string().parse().unwrap();
    assert_eq!(again.to_string(), domain.to_string());
    assert!(!domain.to_string().contains('\n'));

    let mut cases = Batch::default();
    bytes::decode(&domain, text.as_bytes()).iter().for_each(|case| cases.push(case));
    let corner = domain.coarsened(0).and_then(|whole| whole.capped(&2.into()));
    if let Some(sweep) = corner
        .filter(|corner| corner.fields().len() < 6)
        .and_then(|corner| Sweep::new(&corner, 50).ok())
    {
        sweep.fill(0..sweep.size(), &mut cases);
    }
    for case in cases.iter() {
        assert_eq!(again.read_input(&domain.write(case)).as_deref(), Ok(case));
    }
}

pub fn games(text: &str) {
    let is_inert = |message: String| assert!(!message.contains(char::is_control), "{message:?}");
    for layout in [None, Some(GameLayout::Sized), Some(GameLayout::Table), Some(GameLayout::Pairs)]
    {
        let GameFile { game, names, .. } = match GameFile::read(text, layout) {
            Ok(file) => file,
            Err(error) => {
                is_inert(error.to_string());
                continue;
            }
        };
        let size = [game.a.len(), game.a[0].len()];
        for (names, count) in names.iter().zip(size) {
            assert!(names.as_ref().is_none_or(|names| names.len() == count));
        }
        match (size[0] + size[1] <= 8).then(|| game.solve()) {
            Some(Ok(equilibria)) => assert!(!equilibria.is_empty()),
            Some(Err(unsolved)) => assert_ne!(unsolved, Unsolved::FailedCheck),
            None => {}
        }
    }

    let quota: Quota =
        text.lines().last().unwrap_or_default().parse().or_else(|_| ">50%".parse()).unwrap();
    let settled = SheetOptions { keep: vec![1, 3], skip: vec![2], ..SheetOptions::default() };
    for options in [SheetOptions::default(), settled] {
        let sheet = Sheet::read(text, &options).map_err(|error| is_inert(error.to_string()));
        let Ok(Sheet { voters, notes }) = sheet else { continue };
        notes.into_iter().for_each(is_inert);
        match indices(&voters, &quota, Wanted::SwingsAndPivots, 1 << 18) {
            Ok(found) => assert_eq!(found.shapley.unwrap().iter().sum::<rug::Rational>(), 1),
            Err(error) => is_inert(error.to_string()),
        }
    }
}

pub fn fpcore(text: &str) {
    let problems =
        fpcore::read(text).unwrap_or_default().into_iter().flat_map(|core| core.translation);
    for fpcore::Translation { input, oracle, formula, .. } in problems {
        let is_excusable = |error: SourceError| {
            assert!(
                ["no value lies", "nested too deeply", "too long", "is longer than"]
                    .iter()
                    .any(|cause| error.cause.contains(cause)),
                "{error}"
            );
        };
        let Ok(domain) = input.parse::<Domain>().map_err(is_excusable) else { continue };
        for text in [oracle, formula] {
            Formula::new(&text, &domain, &Default::default())
                .err()
                .into_iter()
                .for_each(is_excusable);
        }
    }
}
