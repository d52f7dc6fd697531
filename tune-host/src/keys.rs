//! The keys that a game's plugin passes on. The host acts on them itself, since a panel that is hidden hears nothing.

use std::time::Duration;

use tune_source::Id;

use crate::hub::Hub;
use crate::session::Session;

/// How long the programs are listened to, to learn what they read anyway. It is several frames of a slow game.
const BEFORE_A_CAPTURE: Duration = Duration::from_millis(400);
/// All the steps of one value in a row are one step of the history.
const GESTURE: &str = "keys in the game";

/// The number that a panel last had in hand.
#[derive(Clone)]
pub struct Selected {
    pub id: Id,
    /// What an arrow key adds to it there.
    pub step: String,
}

/// Gives what to say in the game's terminal.
pub fn press(hub: &Hub, key: &str) -> Option<String> {
    match key {
        "capture" => {
            let on = !hub.with_session(|session| session.inspection.is_capturing());
            capture(hub, on);
            Some(if on { "capturing; press Alt+X again to stop" } else { "the capture is in the panel" }.to_owned())
        }
        "compare" | "end-compare" => {
            compare(hub, key == "compare");
            None
        }
        steps => step(hub, steps.parse().ok()?).err(),
    }
}

pub fn compare(hub: &Hub, on: bool) {
    hub.with_session(|session| session.inspection.compare(on, &session.project));
    // The session's thread ends a comparison that is not renewed.
    hub.wake();
}

pub fn capture(hub: &Hub, on: bool) {
    if on {
        hub.with_session(Session::prepare_capture);
        hub.wait_for_programs();
        std::thread::sleep(BEFORE_A_CAPTURE);
    }
    // What was read up to now belongs to the time before the switch.
    hub.wait_for_programs();
    hub.with_session(if on { Session::start_capture } else { Session::stop_capture });
}

fn step(hub: &Hub, steps: i8) -> Result<(), String> {
    let next = hub.with_session(|session| {
        let Selected { id, step } = session.inspection.selected.as_ref()?;
        Some((*id, stepped(&session.project.entry(*id)?.value, step, steps)?))
    });
    let (id, value) = next.ok_or("there is no number to step; click on one in the panel first")?;
    hub.set(&[(id, value)], Some(&format!("{GESTURE} {id}"))).map_err(|error| error.to_string())
}

/// The result has no more decimals than the two numbers have.
fn stepped(value: &str, step: &str, steps: i8) -> Option<String> {
    if let (Ok(value), Ok(step)) = (value.parse::<i128>(), step.parse::<i128>()) {
        return Some(value.checked_add(step.checked_mul(steps.into())?)?.to_string());
    }
    let (value, step): (f64, f64) = (value.parse().ok()?, step.parse().ok()?);
    let decimals = |number: f64| number.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let rounded: f64 =
        format!("{:.*}", decimals(value).max(decimals(step)), value + step * f64::from(steps)).parse().ok()?;
    // Adding zero takes the sign off one.
    Some((rounded + 0.0).to_string())
}

#[cfg(test)]
mod tests {
    use super::stepped;

    #[test]
    fn a_step_leaves_a_number_that_a_person_would_write() {
        assert_eq!(stepped("0.2", "0.1", 1).unwrap(), "0.3");
        assert_eq!(stepped("0.3", "0.1", -3).unwrap(), "0");
        assert_eq!(stepped("1e-7", "0.00000001", 10).unwrap(), "0.0000002");
        assert_eq!(stepped("9007199254740993", "1", 1).unwrap(), "9007199254740994");
        assert_eq!(stepped("Bounce", "1", 1), None);
    }
}
