//! The elementary functions, each in MPFR and in doubles.
//!
//! Those in doubles come from the crate `pxfm`, which documents an error of half an ulp. They are
//! therefore the same on every machine, and the tests hold each to MPFR's nearest double.

pub use pxfm::{f_atan2 as atan2, f_hypot as hypot, f_pow as pow};
use rug::Float;

use super::interval::Rounded;

#[derive(Clone, Copy)]
pub struct Elementary {
    pub rounded: Rounded,
    pub double: fn(f64) -> f64,
}

/// The logarithm of the size of gamma.
pub const LGAMMA: Elementary =
    Elementary { rounded: |x, round| x.ln_abs_gamma_round(round).1, double: pxfm::f_lgamma };

macro_rules! functions {
    ($($name:ident $rounded:ident $double:path,)*) => {
        $(pub const $name: Elementary = Elementary { rounded: Float::$rounded, double: $double };)*
        pub const ALL: &[(&str, Elementary)] = &[$((stringify!($name), $name),)* ("LGAMMA", LGAMMA)];
    };
}

functions! {
    SQRT sqrt_round f64::sqrt,
    CBRT cbrt_round pxfm::f_cbrt,
    EXP exp_round pxfm::f_exp,
    EXPM1 exp_m1_round pxfm::f_expm1,
    LOG ln_round pxfm::f_log,
    LOG1P ln_1p_round pxfm::f_log1p,
    LOG2 log2_round pxfm::f_log2,
    LOG10 log10_round pxfm::f_log10,
    SIN sin_round pxfm::f_sin,
    COS cos_round pxfm::f_cos,
    TAN tan_round pxfm::f_tan,
    ASIN asin_round pxfm::f_asin,
    ACOS acos_round pxfm::f_acos,
    ATAN atan_round pxfm::f_atan,
    SINH sinh_round pxfm::f_sinh,
    COSH cosh_round pxfm::f_cosh,
    TANH tanh_round pxfm::f_tanh,
    ASINH asinh_round pxfm::f_asinh,
    ACOSH acosh_round pxfm::f_acosh,
    ATANH atanh_round pxfm::f_atanh,
    ERF erf_round pxfm::f_erf,
    ERFC erfc_round pxfm::f_erfc,
GAMMA gamma_round pxfm::f_tgamma,
DIGAMMA digamma_round pxfm::f_digamma,
}
