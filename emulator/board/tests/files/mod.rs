//! Reading a project's files. Bad input is refused with the file, the place and the cause.

mod diagram;
mod firmware;
mod project;
mod scenario;
