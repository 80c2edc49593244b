//! The step from 1 - x and 1 - y to 1 - xy, which `general` takes up to 127 times in a row.

use anyhow::Result;

use super::perturbed::{Perturbed, near, trace};
use super::{declare, literal};
use crate::bounds::{COMPLEMENT_LIMIT, COMPLEMENT_STEP, PRODUCT_ERROR, SUM_ERROR, U2};
use crate::polynomial::Polynomial;
use crate::ruin::fast::power::complement_of_product;
use crate::theorem;

pub fn prove() -> Result<()> {
    let [a, b, error] = ["a", "b", "error"].map(Polynomial::variable);
    let premises = format!(
        "{}(assert (and (<= 0.0 a 1.0) (<= 0.0 b 1.0) (<= 0.0 error {})))",
        declare("Real", &["a", "b", "error"]),
        literal(COMPLEMENT_LIMIT),
    );
    let (got, trace) = trace(SUM_ERROR, PRODUCT_ERROR, || {
        let [a, b] = [&a, &b].map(|x| Perturbed::from(near(x.clone(), "error")));
        complement_of_product(a, b).value()
    });
    let whole = Polynomial::constant;
    let exact = whole(1) - (whole(1) - a) * (whole(1) - b);

    let adds_at_most = |step: f64| {
        let radius = exact.clone() * (error.clone() + Polynomial::variable(&literal(step)));
        let sides = [got.clone() - exact.clone(), exact.clone() - got.clone()];
        let [above, below] = sides.map(|side| trace.is_nonnegative(&(radius.clone() - side)));
        format!("(and {above} {below})")
    };
    let step = COMPLEMENT_STEP / U2;
    theorem(&format!("complement_of_product adds at most {step}u² to the larger error"), || {
        super::prove(&premises, &adds_at_most(COMPLEMENT_STEP))?;
        super::refute(&premises, &adds_at_most(SUM_ERROR))
    })?;

    // 2/5 is enough above a third to carry over from the numbers to their upper parts.
    let keeps_fifths = |fifths| {
        let claims = trace.sums.iter().flat_map(|(operands, result)| {
            let margin = |x: &Polynomial| whole(5) * result.clone() - whole(fifths) * x.clone();
            operands.iter().flat_map(move |x| [x.clone(), margin(x)])
        });
        format!("(and {})", claims.map(|x| trace.is_nonnegative(&x)).collect::<Vec<_>>().join(" "))
    };
    theorem("no sum or difference in complement_of_product is below 2/5 of an operand", || {
        super::prove(&premises, &keeps_fifths(2))?;
        super::refute(&premises, &keeps_fifths(3))
    })
}
