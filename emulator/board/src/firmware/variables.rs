//! The firmware's variables, by the names that its source gives them.

use breadbox_avr::Symbol;

use super::readable;
use crate::diagnostic::{Diagnostic, Result, Severity, suggest};

/// Each variable's name, such as `game::level` or `loop()::count`, with its symbol.
#[derive(Debug, Default)]
pub(crate) struct Variables(Vec<(String, Symbol)>);

impl Variables {
    pub fn of(symbols: &[Symbol]) -> Self {
        Self(
            symbols
                .iter()
                .filter(|symbol| symbol.in_ram)
                .map(|symbol| (readable(&symbol.name), symbol.clone()))
                .collect(),
        )
    }

    /// The first data address after them all, and that of avr-libc's pointer to the end of the heap.
    pub fn memory_map(&self) -> (u16, Option<u16>) {
        let end = self.0.iter().map(|(_, symbol)| symbol.address.saturating_add(symbol.size)).max().unwrap_or(0);
        let pointer = self.0.iter().find(|(name, _)| name == "__brkval").map(|(_, symbol)| symbol.address as u16);
        (end.try_into().unwrap_or(u16::MAX), pointer)
    }

    /// A name may leave out its namespace or function, if no other has the same end.
    pub fn find(&self, name: &str) -> Result<&Symbol> {
        let error = |cause: String| Diagnostic::new(Severity::BadInput, cause);
        let mut found: Vec<_> = self.0.iter().filter(|(own, symbol)| own == name || symbol.name == name).collect();
        if found.is_empty() {
            found.extend(
                self.0.iter().filter(|(own, _)| own.strip_suffix(name).is_some_and(|scope| scope.ends_with("::"))),
            );
        }
        match found[..] {
            [(_, symbol)] => Ok(symbol),
            [] if self.0.is_empty() => {
                Err(error(format!("the firmware file names no variables, so `{name}` cannot be found"))
                    .help("run the .elf file or the sketch, or add `elf` to wokwi.toml"))
            }
            [] => {
                let nearest = suggest(name, "variables", self.0.iter().map(|(own, _)| own.as_str()));
                let cause = format!("the firmware has no variable `{name}`");
                Err(error(cause).help(format!(
                    "{nearest}\nthe compiler removes a variable that is never read, unless it is `volatile`"
                )))
            }
            _ => {
                let names: Vec<&str> = found.iter().map(|(_, symbol)| symbol.name.as_str()).collect();
                Err(error(format!("several variables are called `{name}`"))
                    .help(format!("use one of {}", names.join(", "))))
            }
        }
    }
}
