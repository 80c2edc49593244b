//! Records as text, XML and HTML.

#[cfg(feature = "cli")]
pub mod accuracy;
#[cfg(feature = "cli")]
mod audit;
mod check;
#[cfg(feature = "cli")]
mod claims;
#[cfg(feature = "cli")]
mod colours;
#[cfg(feature = "cli")]
mod html;
#[cfg(feature = "cli")]
mod junit;
#[cfg(feature = "cli")]
mod map_page;
mod regions;
#[cfg(feature = "cli")]
mod svg;

pub use check::plain_check;
#[cfg(feature = "cli")]
pub use {
    audit::{audit, audit_junit},
    claims::claims,
    colours::check,
    html::html,
    junit::junit,
    map_page::map_page,
    svg::svg,
};
