//! The report that CI systems read.

use std::path::Path;

use breadbox::diagnostic::printable;
use breadbox::files::write_atomically;
use breadbox::{Diagnostic, Severity};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::report::Report;

/// Writes the reports as a JUnit XML file.
pub fn write(file: &Path, reports: &[Report]) -> breadbox::Result<()> {
    let mut suite = TestSuite::new("scenarios");
    suite.add_test_cases(reports.iter().map(case));
    let mut junit = quick_junit::Report::new("breadbox");
    junit.add_test_suite(suite);
    let xml = junit.to_string().map_err(|error| Diagnostic::in_file(file, error.to_string()))?;
    write_atomically(file, xml.as_bytes())
}

fn case(report: &Report) -> TestCase {
    let mut case = TestCase::new(printable(&report.name), status(report));
    case.set_classname(printable(&report.file.to_string_lossy()));
    case.set_time(report.time);
    case
}

fn status(report: &Report) -> TestCaseStatus {
    let Some(first) = report.errors().next() else { return TestCaseStatus::success() };
    let kind = if first.severity() == Severity::Failure { NonSuccessKind::Failure } else { NonSuccessKind::Error };
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(printable(first.cause()));
    status.set_description(printable(&report.explanation()));
    status
}
