//! Compiling with arduino-cli or arduino-builder.
//!
//! Both want a folder that is named after its sketch and holds no other, so they are given a temporary copy.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::compiler::{self, Binaries, CompilerOutcome};
use super::{Sketch, SketchFile, failure, is_sketch};
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::formats::{self, MAX_TEXT_BYTES};

/// Where Debian and Ubuntu keep the Arduino cores.
pub(super) const DEBIAN_HARDWARE: &str = "/usr/share/arduino/hardware";
/// Where Debian and Ubuntu keep arduino-builder's own settings.
const DEBIAN_BUILDER_SETTINGS: &str = "/usr/share/arduino-builder";
/// The C compiler, the C++ compiler and the linker, as the Arduino tools call them.
const TOOLS: [&str; 3] = ["c", "cpp", "c.elf"];
/// The name of the main file in the copy. A fixed name also keeps odd characters away from the tools.
const MAIN_COPY: &str = "sketch.ino";

/// Compiles a sketch with the arduino-cli at `program`.
pub(super) fn compile_with_cli(program: &Path, sketch: &Sketch, board: &Board) -> Result<Binaries> {
    let copy = SketchCopy::of(sketch)?;
    let mut command = Command::new(program);
    command.args(["compile", "--no-color", "--fqbn", board.fqbn]);
    command.arg("--build-path").arg(copy.build_folder());
    for folder in sketch.library_folders() {
        command.arg("--libraries").arg(folder);
    }
    let flags = extra_flags(sketch);
    for tool in TOOLS {
        command.args(["--build-property", &format!("compiler.{tool}.extra_flags={flags}")]);
    }
    command.arg(copy.source_folder());
    copy.compile(command)
}

/// Compiles a sketch with Debian's arduino-builder at `program`.
pub(super) fn compile_with_builder(program: &Path, sketch: &Sketch, board: &Board) -> Result<Binaries> {
    let copy = SketchCopy::of(sketch)?;
    let mut command = Command::new(program);
    command.args(["-compile", "-quiet", "-tools", "/usr/bin", "-fqbn", board.fqbn]);
    command.arg("-build-path").arg(copy.build_folder());
    // Debian's avr-gcc 5.4 leaves DECIMAL_DIG undefined for C++, and the core's WString.cpp needs it.
    let flags = format!("-DDECIMAL_DIG=__DECIMAL_DIG__ {}", extra_flags(sketch));
    for tool in TOOLS {
        command.args(["-prefs", &format!("compiler.{tool}.extra_flags={flags}")]);
    }
    command.args(["-hardware", DEBIAN_HARDWARE]);
    command.args(["-hardware", DEBIAN_BUILDER_SETTINGS]);
    // Of two libraries with one name, arduino-builder takes the later.
    for folder in sketch.library_folders().iter().rev() {
        command.arg("-libraries").arg(folder);
    }
    command.arg(copy.source_folder().join(MAIN_COPY));
    copy.compile(command)
}

/// A temporary copy of a sketch, with a folder to build it in. Both are removed when this is dropped.
struct SketchCopy<'a> {
    sketch: &'a Sketch,
    root: TempDir,
}

impl<'a> SketchCopy<'a> {
    fn of(sketch: &'a Sketch) -> Result<Self> {
        let root = tempfile::tempdir().map_err(|error| Diagnostic::io("write", &std::env::temp_dir(), &error))?;
        let copy = Self { sketch, root };
        let build_folder = copy.build_folder();
        fs::create_dir(&build_folder).map_err(|error| Diagnostic::io("write", &build_folder, &error))?;
        // The tools need this file even if the program is all C or C++.
        files::write_atomically(&copy.source_folder().join(MAIN_COPY), io::empty())?;
        for file in &sketch.files {
            let contents = read_for_compiler(&file.path)?;
            let destination = copy.source_folder().join(path_in_copy(sketch, file));
            files::write_atomically(&destination, contents.as_slice())?;
        }
        Ok(copy)
    }

    fn source_folder(&self) -> PathBuf {
        self.root.path().join("sketch")
    }

    fn build_folder(&self) -> PathBuf {
        self.root.path().join("build")
    }

    /// Runs the command that compiles the copy, and reads the firmware that it made.
    fn compile(&self, mut command: Command) -> Result<Binaries> {
        match compiler::run(&mut command)? {
            CompilerOutcome::Succeeded => Binaries::read(&self.build_folder().join(MAIN_COPY)),
            CompilerOutcome::Failed { log } => Err(failure::explain(self.sketch, &self.with_original_paths(log))),
        }
    }

    /// Makes a compiler's log name the sketch's own files, and not their copies.
    fn with_original_paths(&self, mut log: String) -> String {
        // The tools make a second copy in the build folder.
        for folder in [self.source_folder(), self.build_folder().join("sketch")] {
            for file in &self.sketch.files {
                let copied = folder.join(path_in_copy(self.sketch, file));
                log = log.replace(&format!("{}:", copied.display()), &format!("{}:", file.path.display()));
            }
        }
        log
    }
}

/// The path of one of a sketch's files within the copy.
fn path_in_copy<'a>(sketch: &Sketch, file: &'a SketchFile) -> &'a Path {
    let path = &file.path_in_sketch;
    let is_main = is_sketch(path) && path.with_extension("") == Path::new(&sketch.name);
    if is_main { Path::new(MAIN_COPY) } else { path }
}

/// Reads a source file for the tools, which take neither UTF-16 nor a byte-order mark. A file with no mark
/// keeps its bytes, since the firmware's strings are made of them.
fn read_for_compiler(file: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(file, MAX_TEXT_BYTES)?;
    if !formats::has_byte_order_mark(&bytes) {
        return Ok(bytes);
    }
    let source = formats::decode(file, &bytes);
    Ok(source.text.as_bytes().to_vec())
}

/// The flags that are added for the compilers and the linker. The Arduino tools fill in what is in braces.
fn extra_flags(sketch: &Sketch) -> String {
    let mut flags = String::from("-gdwarf-4");
    let folder = files::full(&sketch.folder);
    add_prefix_map(&mut flags, "{build.source.path}", &folder);
    add_prefix_map(&mut flags, "{build.path}/sketch", &folder);
    // The compiler takes the last map that fits, so the one for a renamed main file comes last.
    if let Some(main) = sketch.files.iter().find(|file| path_in_copy(sketch, file) != file.path_in_sketch) {
        add_prefix_map(&mut flags, "{build.source.path}/sketch.ino", &files::full(&main.path));
    }
    // PlatformIO also finds a project's own headers when they are named in angle brackets.
    if sketch.is_platformio_project() {
        flags.push_str(" \"-I{build.path}/sketch\"");
    }
    flags
}

/// Adds a flag that makes the debug information name `original` in place of `copy`.
///
/// The Arduino tools interpret quotes, braces and some other characters in flags. A path that has any gets no flag,
/// and its copies keep their names.
fn add_prefix_map(flags: &mut String, copy: &str, original: &Path) {
    let is_special = |character: char| character.is_control() || "\"'{}=\\".contains(character);
    if let Some(original) = original.to_str()
        && !original.contains(is_special)
    {
        flags.push_str(&format!(" \"-fdebug-prefix-map={copy}={original}\""));
    }
}
