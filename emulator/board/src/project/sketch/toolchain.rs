//! Choosing among the programs that can compile a sketch.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use which::which;

use super::arduino::{self, DEBIAN_HARDWARE};
use super::compiler::Binaries;
use super::{Sketch, platformio};
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result};

/// A program that compiles sketches, with its path.
#[derive(Debug)]
pub(super) enum Toolchain {
    PlatformIo(PathBuf),
    ArduinoCli(PathBuf),
    ArduinoBuilder(PathBuf),
}

impl Toolchain {
    /// Chooses PlatformIO for its own projects, else arduino-cli if it has the AVR core, else Debian's arduino-builder.
    pub fn choose(sketch: &Sketch) -> Result<Self> {
        if sketch.is_platformio_project()
            && let Ok(program) = which("pio").or_else(|_| which("platformio"))
        {
            return Ok(Self::PlatformIo(program));
        }
        if let Ok(program) = which("arduino-cli")
            && has_avr_core(&program)
        {
            return Ok(Self::ArduinoCli(program));
        }
        if let Ok(program) = which("arduino-builder")
            && debian_avr_core().exists()
        {
            return Ok(Self::ArduinoBuilder(program));
        }
        let cause = "the sketch has to be compiled, and this machine has no Arduino toolchain";
        let help = "on Debian or Ubuntu, run `sudo apt install arduino-builder arduino-core-avr gcc-avr avr-libc`\n\
                    elsewhere, install arduino-cli and run `arduino-cli core install arduino:avr`";
        Err(Diagnostic::in_file(&sketch.folder, cause).help(help))
    }

    /// Whether the toolchain's builds may be cached. PlatformIO keeps its own, and has inputs that only it knows.
    pub fn is_cacheable(&self) -> bool {
        !matches!(self, Self::PlatformIo(_))
    }

    /// Files that change when the toolchain is upgraded. Some of them may not exist.
    pub fn installed_files(&self) -> Vec<PathBuf> {
        let (Self::PlatformIo(program) | Self::ArduinoCli(program) | Self::ArduinoBuilder(program)) = self;
        let mut files = vec![program.clone(), debian_avr_core().join("platform.txt")];
        if let Some(home) = std::env::home_dir() {
            files.push(home.join(".arduino15/packages/arduino/hardware/avr"));
        }
        if let Ok(compiler) = which("avr-gcc") {
            files.push(compiler);
        }
        files
    }

    /// Compiles a sketch for a board.
    pub fn compile(&self, sketch: &Sketch, board: &Board) -> Result<Binaries> {
        match self {
            Self::PlatformIo(program) => platformio::compile(program, sketch, board),
            Self::ArduinoCli(program) => arduino::compile_with_cli(program, sketch, board),
            Self::ArduinoBuilder(program) => arduino::compile_with_builder(program, sketch, board),
        }
    }
}

/// Asks arduino-cli whether the AVR core is installed.
fn has_avr_core(arduino_cli: &Path) -> bool {
    let listed = Command::new(arduino_cli).args(["core", "list"]).stdin(Stdio::null()).output();
    listed.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("arduino:avr"))
}

fn debian_avr_core() -> PathBuf {
    Path::new(DEBIAN_HARDWARE).join("arduino/avr")
}
