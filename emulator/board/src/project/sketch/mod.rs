//! Firmware as source: finding a project's sketch, and compiling it with whatever the machine has.

mod arduino;
mod cache;
mod compiler;
mod failure;
mod platformio;
mod toolchain;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use self::compiler::Binaries;
use self::toolchain::Toolchain;
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;

const PLATFORMIO_INI: &str = "platformio.ini";
const SKETCH_EXTENSIONS: &[&str] = &["ino", "pde"];
const HEADER_EXTENSIONS: &[&str] = &["h", "hh", "hpp"];
const SOURCE_EXTENSIONS: &[&str] = &["ino", "pde", "cpp", "cc", "c", "s", "h", "hh", "hpp", "inc", "tpp", "ipp"];

/// Whether a file is named like an Arduino sketch.
pub(super) fn is_sketch(path: &Path) -> bool {
    files::has_extension(path, SKETCH_EXTENSIONS)
}

/// The source of one program.
#[derive(Clone, Debug)]
pub(super) struct Sketch {
    /// The project's folder.
    pub folder: PathBuf,
    /// The name of the main file, without its extension.
    pub name: String,
    files: Vec<SketchFile>,
}

/// One source file of a sketch.
#[derive(Clone, Debug)]
struct SketchFile {
    /// Where the file is.
    path: PathBuf,
    /// The path that the file would have in a folder that held only the sketch.
    path_in_sketch: PathBuf,
}

impl Sketch {
    /// The sketch of a project folder, if it has one: in the folder itself, or in `src` as PlatformIO has it.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        for source_folder in [folder, &folder.join("src")] {
            if source_folder.is_dir()
                && let Some(main) = find_main_file(source_folder, folder)?
            {
                return Self::with_main_file(&main, folder).map(Some);
            }
        }
        Ok(None)
    }

    /// The sketch whose main file is `main`.
    pub fn of_file(main: &Path) -> Result<Self> {
        main.metadata().map_err(|error| Diagnostic::io("read", main, &error))?;
        Self::with_main_file(main, files::folder_of(main))
    }

    /// Gathers the sources beside `main` and under the project's `src` and `include`, except for other programs.
    fn with_main_file(main: &Path, folder: &Path) -> Result<Self> {
        let main_folder = files::folder_of(main);
        let nearby = if main_folder == folder {
            [files::list(main_folder)?, files_below(&main_folder.join("src"))?].concat()
        } else {
            files_below(main_folder)?
        };
        let include = folder.join("include");
        let mut sources = sources_among(nearby, main_folder);
        sources.extend(sources_among(files_below(&include)?, &include));

        let is_main = |file: &SketchFile| main.file_name() == Some(file.path_in_sketch.as_os_str());
        sources.retain(|file| is_main(file) || !has_entry_point(&file.path));
        let name = main.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self { folder: folder.to_owned(), name: name.into_owned(), files: sources })
    }

    fn is_platformio_project(&self) -> bool {
        self.folder.join(PLATFORMIO_INI).exists()
    }

    /// The folders that are searched for libraries, in order of priority. Each library is a folder in one of them.
    fn library_folders(&self) -> Vec<PathBuf> {
        let mut folders =
            vec![self.folder.join("libraries"), self.folder.join("lib"), self.folder.join("../libraries")];
        if let Ok(platformio_environments) = files::list(&self.folder.join(".pio/libdeps")) {
            folders.extend(platformio_environments);
        }
        if let Some(home) = std::env::home_dir() {
            folders.push(home.join("Arduino/libraries"));
            folders.push(home.join("Documents/Arduino/libraries"));
        }
        folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect()
    }

    /// The sketch's own source files.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|file| &file.path)
    }

    /// The files other than its sources that the sketch's build could depend on: its settings and its libraries.
    fn dependencies(&self) -> Vec<PathBuf> {
        let is_compiled = |folder_name: &str| !matches!(folder_name, "examples" | "extras" | "docs");
        let mut dependencies = vec![self.folder.join(PLATFORMIO_INI)];
        for folder in self.library_folders() {
            for library in files::list(&folder).unwrap_or_default() {
                let mut found = files::walk(&library, &is_compiled).unwrap_or_default();
                found.retain(|file| files::has_extension(file, SOURCE_EXTENSIONS));
                dependencies.extend(found);
            }
        }
        dependencies
    }

    /// Every file that the sketch's build could depend on.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.sources().cloned().chain(self.dependencies()).collect()
    }

    /// Compiles the sketch for a board, unless the cache has the result already.
    pub fn build(&self, board: &Board) -> Result<Binaries> {
        let toolchain = Toolchain::choose(self)?;
        if !toolchain.is_cacheable() {
            return toolchain.compile(self, board);
        }
        let key = cache::key(self, &toolchain, board)?;
        cache::get_or_build(key, || toolchain.compile(self, board))
    }
}

/// The main file of the sketch in `source_folder`, which is the folder `project` or its `src`.
fn find_main_file(source_folder: &Path, project: &Path) -> Result<Option<PathBuf>> {
    // A plain C or C++ program has a build of its own, which we can run only if it is PlatformIO's.
    let extensions = if project.join(PLATFORMIO_INI).exists() { &["ino", "cpp", "c"] } else { SKETCH_EXTENSIONS };
    let mut candidates = files::list(source_folder)?;
    candidates.retain(|file| files::has_extension(file, extensions));
    if candidates.iter().any(|file| has_entry_point(file)) {
        candidates.retain(|file| has_entry_point(file));
    }

    // As in the Arduino IDE, a sketch that is named after its folder comes first. Wokwi's is called `sketch`.
    let named = |stem: &OsStr| candidates.iter().find(|file| file.file_stem() == Some(stem));
    let full_project = files::full(project);
    let named_after_folder = full_project.file_name().and_then(named);
    if let Some(main) = named_after_folder.or_else(|| named(OsStr::new("sketch"))) {
        return Ok(Some(main.clone()));
    }
    match candidates.as_slice() {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        [first, ..] => {
            let help = format!("name the one to run, such as {}", first.display());
            Err(Diagnostic::in_file(source_folder, "the folder has more than one sketch").help(help))
        }
    }
}

/// All the files in a folder and below it. A folder that does not exist has none.
fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.is_dir() { files::walk(folder, &|_| true) } else { Ok(Vec::new()) }
}

/// The source files among `paths`, placed in the sketch as they are placed under `base`.
fn sources_among(paths: Vec<PathBuf>, base: &Path) -> Vec<SketchFile> {
    let mut sources = Vec::new();
    for path in paths {
        if !files::has_extension(&path, SOURCE_EXTENSIONS) || !path.is_file() {
            continue;
        }
        // Only the folder is made relative, since the file itself may be a link to anywhere.
        let folder = files::relative(base, files::folder_of(&path));
        let name = path.file_name().unwrap_or_default();
        let path_in_sketch = if folder == "." { PathBuf::from(name) } else { Path::new(&folder).join(name) };
        sources.push(SketchFile { path, path_in_sketch });
    }
    sources
}

/// Whether a source file other than a header defines `setup` or `main`.
fn has_entry_point(file: &Path) -> bool {
    // The definition starts a line or follows a statement, and there may be `//` comments before its `{`.
    static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?m)(^|[;}])[ \t]*(void\s+setup|int\s+main)\s*\([^)]*\)\s*(//.*\s*)*\{";
        Regex::new(pattern).expect("the pattern is valid")
    });
    if files::has_extension(file, HEADER_EXTENSIONS) {
        return false;
    }
    files::read_source(file).is_ok_and(|source| DEFINITION.is_match(&source.text))
}
