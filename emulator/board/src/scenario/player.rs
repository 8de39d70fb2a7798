//! Carries out the steps of a scenario on a runner, and holds the run to the scenario's rules.

use std::collections::BTreeMap;
use std::time::Duration;

use super::condition::{Check, Condition, Mismatch};
use super::rules::Rules;
use super::screenshot::Screenshot;
use super::serial::{SerialMatcher, Transcript};
use super::step::{Action, Name, Step};
use super::watch::Watch;
use crate::diagnostic::{Diagnostic, FailureKind, Place, Result, Severity};
use crate::formats::seconds;
use crate::simulation::{Ending, Input, Interruption, PRESSED, Progress, Runner, Simulation, Snapshot, StopOn};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// How often a wait looks at the circuit. Stored snapshots depend on it, so it must never change.
const POLL: Duration = Duration::from_millis(1);

pub(crate) struct Player<'a, 'r> {
    runner: &'a mut Runner<'r>,
    rules: &'a Rules,
    transcript: Transcript,
    /// Where the last match in the transcript ended. A serial check uses up the output before that.
    matched_until: usize,
    /// Where the transcript ended after the last `delay`. In Wokwi, `wait-serial` does not see output before that.
    delayed_until: usize,
    /// How far the transcript has been searched for each fail text.
    cleared_until: Vec<usize>,
    /// The names of the snapshots so far, each with the last number that was added to it. They are in lower case,
    /// because file systems may not tell the cases apart.
    snapshot_names: BTreeMap<String, usize>,
}

impl<'a, 'r> Player<'a, 'r> {
    pub fn new(runner: &'a mut Runner<'r>, rules: &'a Rules) -> Self {
        for &hazard in &rules.hazards {
            runner.simulation_mut().fail_on(hazard);
        }
        Self {
            runner,
            rules,
            transcript: Transcript::default(),
            matched_until: 0,
            delayed_until: 0,
            cleared_until: vec![0; rules.fail_texts.len()],
            snapshot_names: BTreeMap::new(),
        }
    }

    /// Plays steps to their end. A failure comes with the last serial output.
    pub(super) fn play(&mut self, steps: &[Step]) -> Result<Ending> {
        match self.steps(steps, self.rules.timeout.unwrap_or(DEFAULT_TIMEOUT)) {
            Ok(()) => Ok(Ending::Finished),
            Err(Interruption::Failed(failure)) => Err(failure.note(self.transcript.tail())),
            Err(interruption) => interruption.into_result(),
        }
    }

    fn steps(&mut self, steps: &[Step], timeout: Duration) -> Progress {
        steps.iter().try_for_each(|step| self.step(step, timeout))
    }

    fn step(&mut self, step: &Step, timeout: Duration) -> Progress {
        let timeout = step.timeout.unwrap_or(timeout);
        if let Some(label) = &step.label {
            self.runner.announce_step(label)?;
        }
        let progress = match &step.action {
            // A failure inside has been blamed on its own step.
            Action::Repeat { times, steps } => return (0..*times).try_for_each(|_| self.steps(steps, timeout)),
            Action::Delay(duration) => self.delay(*duration),
            Action::SetControl { parts, control, value } => self.set(parts, control, *value),
            Action::Press { buttons, held, then } => self.press(buttons, *held, *then),
            Action::Apply(input) => self.apply(input.clone()),
            Action::Expect(check) => self.check(check, None),
            Action::Wait(check) => self.check(check, Some(timeout)),
            Action::Watch(watch) => self.watch(watch, timeout),
            Action::Screenshot(screenshot) => self.take_screenshot(screenshot),
            Action::Snapshot { name, parts } => self.snapshot(name, parts, &step.place),
        };
        progress.map_err(|interruption| match interruption {
            Interruption::Failed(failure) => blame(step, failure).into(),
            other => other,
        })
    }

    fn simulation(&self) -> &Simulation {
        self.runner.simulation()
    }

    pub fn apply(&mut self, input: Input) -> Progress {
        Ok(self.runner.simulation_mut().apply(input)?)
    }

    /// Runs to a simulated time.
    pub fn run_until(&mut self, end: Duration) -> Progress {
        while let Some(left) = self.time_until(end) {
            self.run_slice(left, StopOn::Time)?;
        }
        Ok(())
    }

    fn run_for(&mut self, duration: Duration) -> Progress {
        self.run_until(self.time_in(duration))
    }

    fn run_slice(&mut self, most: Duration, stop_on: StopOn) -> Progress {
        let slice = self.runner.run_slice(most, stop_on);
        self.transcript.extend(&slice.serial);
        if let Some(failure) = slice.failure {
            return Err(failure.into());
        }
        self.enforce_rules()?;
        self.runner.give_turns()
    }

    fn enforce_rules(&mut self) -> Result<()> {
        let rules = self.rules;
        for (text, from) in rules.fail_texts.iter().zip(&mut self.cleared_until) {
            if self.transcript.find(text, from).is_some() {
                return Err(self.broken_rule(FailureKind::Printed(text.to_string())));
            }
        }
        if rules.fail_on_restart && self.simulation().has_restarted() {
            let help = "the watchdog, the RESET pin or a jump to address 0 does that";
            return Err(self.broken_rule(FailureKind::Restarted).help(help));
        }
        Ok(())
    }

    fn broken_rule(&self, kind: FailureKind) -> Diagnostic {
        self.failure(&kind.to_string(), None).with_failure_kind(kind)
    }

    /// A failure at the present time, after a wait that ran to its `timeout` if there was one.
    fn failure(&self, cause: &str, timeout: Option<Duration>) -> Diagnostic {
        let now = seconds(self.simulation().elapsed());
        let waited = timeout.map(|timeout| format!(", after waiting {timeout:?}")).unwrap_or_default();
        Diagnostic::new(Severity::Failure, format!("at {now}{waited}: {cause}"))
    }

    /// The simulated time that lies `duration` ahead.
    fn time_in(&self, duration: Duration) -> Duration {
        self.simulation().elapsed().saturating_add(duration)
    }

    /// How long it is until `end`, unless that has come.
    fn time_until(&self, end: Duration) -> Option<Duration> {
        end.checked_sub(self.simulation().elapsed()).filter(|left| !left.is_zero())
    }

    fn delay(&mut self, duration: Duration) -> Progress {
        self.run_for(duration)?;
        self.delayed_until = self.transcript.end();
        Ok(())
    }

    fn set(&mut self, parts: &[Name], control: &str, value: f64) -> Progress {
        for part in parts {
            self.apply(Input::Control { part: part.text.clone(), control: control.to_owned(), value })?;
        }
        Ok(())
    }

    fn press(&mut self, buttons: &[Name], held: Duration, then: Duration) -> Progress {
        self.set(buttons, PRESSED, 1.0)?;
        self.run_for(held)?;
        self.set(buttons, PRESSED, 0.0)?;
        self.run_for(then)
    }

    /// Fails unless a check holds, and waits for that if there is a `timeout`.
    fn check(&mut self, check: &Check, timeout: Option<Duration>) -> Progress {
        match check {
            Check::Serial(matcher) => self.find_serial(matcher, timeout),
            Check::State(condition) => self.poll(condition, timeout),
        }
    }

    fn find_serial(&mut self, matcher: &SerialMatcher, timeout: Option<Duration>) -> Progress {
        let end = self.time_in(timeout.unwrap_or_default());
        let mut from = self.matched_until;
        if timeout.is_some() {
            from = from.max(self.delayed_until);
        }
        loop {
            if let Some(match_end) = self.transcript.find(matcher, &mut from) {
                self.matched_until = match_end;
                return Ok(());
            }
            match self.time_until(end) {
                Some(left) => self.run_slice(left, StopOn::SerialOutput)?,
                None => return Err(self.not_printed(matcher, timeout).into()),
            }
        }
    }

    fn not_printed(&self, matcher: &SerialMatcher, timeout: Option<Duration>) -> Diagnostic {
        let failure = self.failure(&format!("the firmware has not printed {matcher}"), timeout);
        let mut from = self.matched_until;
        if self.transcript.find(matcher, &mut from).is_some() {
            return failure.help("it was printed before the last `delay` ended, where only `expect-serial` looks");
        }
        failure
    }

    fn poll(&mut self, condition: &Condition, timeout: Option<Duration>) -> Progress {
        let end = self.time_in(timeout.unwrap_or_default());
        while let Some(Mismatch { cause, picture }) = condition.mismatch(self.simulation())? {
            let Some(left) = self.time_until(end) else {
                let mut failure = self.failure(&cause, timeout);
                if let Some(picture) = picture {
                    failure = failure.note(picture);
                }
                return Err(failure.into());
            };
            self.run_for(left.min(POLL))?;
        }
        Ok(())
    }

    /// Follows a part for the watch's own time if it has one, and otherwise until its goal is met.
    fn watch(&mut self, watch: &Watch, timeout: Duration) -> Progress {
        let waits = watch.fixed_time().is_none();
        let end = self.time_in(watch.fixed_time().unwrap_or(timeout));
        let mut watcher = watch.begin(self.simulation())?;
        loop {
            watcher.look(self.simulation())?;
            let unmet = watcher.unmet_goal(self.simulation().elapsed());
            match (unmet, self.time_until(end)) {
                (None, None) => return Ok(()),
                (None, Some(_)) if waits => return Ok(()),
                (Some(cause), None) => return Err(self.failure(&cause, waits.then_some(timeout)).into()),
                (_, Some(left)) => self.run_for(left.min(POLL))?,
            }
        }
    }

    fn take_screenshot(&mut self, screenshot: &Screenshot) -> Progress {
        match screenshot.take(self.simulation())? {
            Some(difference) => Err(self.failure(&difference, None).into()),
            None => Ok(()),
        }
    }

    fn snapshot(&mut self, name: &str, parts: &[Name], place: &Place) -> Progress {
        let ids: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
        let snapshot = Snapshot {
            text: self.simulation().snapshot(&ids)?,
            name: self.unused_snapshot_name(name),
            time: self.simulation().elapsed(),
            place: place.clone(),
        };
        self.runner.announce_snapshot(&snapshot)
    }

    fn unused_snapshot_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.snapshot_names.contains_key(&name.to_lowercase()) {
            let count = self.snapshot_names.entry(wanted.to_lowercase()).or_default();
            *count += 1;
            name = format!("{wanted}-{count}");
        }
        self.snapshot_names.insert(name.to_lowercase(), 1);
        name
    }
}

/// Points a failure at the step in which it came.
fn blame(step: &Step, failure: Diagnostic) -> Diagnostic {
    let failure = step.place.blame(failure);
    match &step.label {
        Some(label) => failure.note(format!("In the step \"{label}\".")),
        None => failure,
    }
}
