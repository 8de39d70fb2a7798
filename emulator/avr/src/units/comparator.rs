//! The analog comparator (section 23). It has no offset and no delay, and a floating input counts as 0 V.

use super::adc::BANDGAP_MICROVOLTS;
use super::{Context, Reading, Register, Signal, TriggerTap, Unit, UnitSpec, bit_if};
use crate::pins::Pin;

// ACSR.
const ACD: u8 = 1 << 7;
const ACBG: u8 = 1 << 6;
const ACO: u8 = 1 << 5;
const ACI: u8 = 1 << 4;
const ACIE: u8 = 1 << 3;
const ACIC: u8 = 1 << 2;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ComparatorSpec {
    pub vector: u8,
    /// AIN0.
    pub plus: Pin,
    /// AIN1. A chip without it has the bandgap there.
    pub minus: Option<Pin>,
}

impl UnitSpec for ComparatorSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        let trigger = TriggerTap::default();
        Box::new(Comparator { spec: self, control: 0, didr: 0, lent: None, output: false, capture: None, trigger })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        vec![(0x50, Register::Acsr), (0x7f, Register::Didr(0))]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Comparator {
    spec: &'static ComparatorSpec,
    /// ACSR without ACO.
    control: u8,
    didr: u8,
    /// The pin that the ADC's multiplexer puts in place of AIN1.
    lent: Option<Pin>,
    /// ACO when it was last looked at.
    output: bool,
    /// What timer 1 was last told.
    capture: Option<bool>,
    trigger: TriggerTap,
}

impl Comparator {
    /// `None` is the bandgap.
    fn inputs(&self) -> [Option<Pin>; 2] {
        [Some(self.spec.plus).filter(|_| self.control & ACBG == 0), self.lent.or(self.spec.minus)]
    }

    fn compare(&self, cx: &Context) -> bool {
        let voltage =
            |input: Option<Pin>| input.map_or(BANDGAP_MICROVOLTS, |pin| cx.outside.microvolts(pin).unwrap_or(0));
        let [plus, minus] = self.inputs().map(voltage);
        self.control & ACD == 0 && plus > minus
    }

    fn update(&mut self, cx: &mut Context) {
        let output = self.compare(cx);
        // Table 23-2: ACIS is 0 for any edge, 2 for a falling one and 3 for a rising one.
        let selected = self.control & 2 == 0 || output == (self.control & 1 != 0);
        if std::mem::replace(&mut self.output, output) != output && selected && cx.chip.system.runs(self.spec.clock()) {
            self.control |= ACI;
        }
        cx.request_interrupt(self.spec.vector, self.control & (ACI | ACIE) == ACI | ACIE);
        self.trigger.update(self.control, cx);
        let capture = (self.control & ACIC != 0).then_some(output);
        if std::mem::replace(&mut self.capture, capture) != capture {
            cx.emit(Signal::ComparatorCapture(capture));
        }
        // The comparator is on after reset. Once its flag is set, more edges on a busy pin need cost nothing.
        let matters = self.control & ACD == 0 && (self.control & ACI == 0 || capture.is_some());
        *cx.watched = self.inputs().iter().flatten().filter(|_| matters).fold(0, |pins, pin| pins | pin.mask());
    }
}

impl Unit for Comparator {
    fn peek(&self, register: Register, cx: &Context) -> Reading {
        match register {
            Register::Acsr => Reading::status(self.control | bit_if(self.compare(cx), ACO)),
            _ => Reading::setting(self.didr),
        }
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        if register == Register::Acsr {
            self.output = self.compare(cx);
            self.control = value & !(ACO | ACI) | self.control & ACI & !value;
            return self.update(cx);
        }
        self.didr = value & if self.spec.minus.is_some() { 3 } else { 1 };
        cx.chip.ports.disable_input(self.spec.plus, value & 1 != 0);
        cx.chip.ports.disable_input(self.spec.minus.unwrap_or(Pin::UNBONDED), value & 2 != 0);
    }

    fn acknowledge(&mut self, _: u8, cx: &mut Context) {
        self.output = self.compare(cx);
        self.control &= !ACI;
        self.update(cx);
    }

    fn pins_changed(&mut self, _: u128, cx: &mut Context) {
        self.update(cx);
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        match signal {
            Signal::Started => self.output = self.compare(cx),
            Signal::ComparatorInput(pin) => self.lent = pin,
            Signal::TriggerSelected(vector) => {
                self.trigger = TriggerTap::on(bit_if(vector == Some(self.spec.vector), ACI))
            }
            _ => return,
        }
        self.update(cx);
    }
}
