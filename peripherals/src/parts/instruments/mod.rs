//! Parts that record what a circuit does.

mod logic_analyzer;

use crate::part::Kind;

pub(super) static KINDS: &[&Kind] = &[&logic_analyzer::KIND];
