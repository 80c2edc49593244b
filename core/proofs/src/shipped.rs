//! The source files of `counterplay-core`, compiled again so that their private parts can be run
//! here and need no place in its public interface.

#![expect(dead_code, reason = "the proofs call only the generic parts")]

#[path = "../../src/ruin"]
pub mod ruin {
    pub use counterplay_core::ruin::InvalidProbability;

    pub mod filter;

    pub mod fast {
        use counterplay_core::ruin::fast::Game;
        #[cfg(test)]
        use counterplay_core::ruin::fast::chance;

        pub mod double_double;
        pub mod general;
        mod midpoint;
        pub mod power;
        pub mod small;
    }
}

#[path = "../../src/euclid"]
pub mod euclid {
    use counterplay_core::euclid::rules;

    pub mod fast;
    pub mod thread;
}
