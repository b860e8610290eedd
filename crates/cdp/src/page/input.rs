//! The `Input` domain: the mouse and the keys, one change at a time.

use browsing::{Button, Key, Modifiers};
use serde::Deserialize;
use serde_json::json;
use web::input::{MouseChange, RawInput, is_dragging};

use super::Page;
use crate::call::{Call, Result, done, unknown, unsupported};
use crate::session::Topic;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum DragEvent {
    DragEnter,
    DragOver,
    Drop,
    DragCancel,
}

#[derive(Deserialize)]
enum MouseEvent {
    #[serde(rename = "mouseMoved")]
    Moved,
    #[serde(rename = "mousePressed")]
    Pressed,
    #[serde(rename = "mouseReleased")]
    Released,
    #[serde(rename = "mouseWheel")]
    Wheel,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum MouseButton {
    #[default]
    None,
    Left,
    Middle,
    Right,
    Back,
    Forward,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum KeyEvent {
    /// It also types its text, if it has any.
    KeyDown,
    RawKeyDown,
    Char,
    KeyUp,
}

pub fn handle(page: &Page, call: &Call) -> Result {
    let window = &page.top()?.window;
    let bits: u8 = call.or_default("modifiers")?;
    let modifiers =
        Modifiers { alt: bits & 1 != 0, control: bits & 2 != 0, meta: bits & 4 != 0, shift: bits & 8 != 0 };
    let mouse = |change| {
        Ok::<_, crate::call::Error>(vec![RawInput::Mouse {
            point: [call.get("x")?, call.get("y")?],
            modifiers,
            change,
        }])
    };
    let inputs = match call.name() {
        "dispatchMouseEvent" => {
            let button = match call.or_default("button")? {
                MouseButton::None | MouseButton::Left => Button::Left,
                MouseButton::Middle => Button::Middle,
                MouseButton::Right => Button::Right,
                MouseButton::Back | MouseButton::Forward => return unsupported(call, "that button"),
            };
            let count = call.or_default::<u8>("clickCount")?.max(1);
            mouse(match call.get("type")? {
                MouseEvent::Moved => MouseChange::Move,
                MouseEvent::Pressed => MouseChange::Down(button, count),
                MouseEvent::Released => MouseChange::Up(button, count),
                MouseEvent::Wheel => {
                    MouseChange::Wheel([call.or_default("deltaX")?, call.or_default("deltaY")?])
                }
            })?
        }
        // The distance is that of a finger, which moves against the scrolling.
        "synthesizeScrollGesture" => mouse(MouseChange::Wheel([
            -call.or_default::<f32>("xDistance")?,
            -call.or_default::<f32>("yDistance")?,
        ]))?,
        "dispatchKeyEvent" => keys(call, modifiers)?,
        "insertText" => vec![RawInput::InsertText(call.get("text")?)],
        "setIgnoreInputEvents" => {
            call.session.state().overrides.ignores_input = call.get("ignore")?;
            return done();
        }
        "setInterceptDrags" => {
            call.session.subscribe(Topic::Drags, call.get("enabled")?);
            return done();
        }
        // A drag keeps its data in the page, and the mouse carries it on.
        "dispatchDragEvent" if !is_dragging(window) => {
            return unsupported(call, "a drag that the page did not start");
        }
        "dispatchDragEvent" => match call.get("type")? {
            DragEvent::DragEnter | DragEvent::DragOver => mouse(MouseChange::Move)?,
            DragEvent::Drop => mouse(MouseChange::Up(Button::Left, 1))?,
            DragEvent::DragCancel => vec![RawInput::CancelDrag],
        },
        "cancelDragging" => vec![RawInput::CancelDrag],
        _ => return unknown(call),
    };
    if page.target.setting(|state| state.overrides.ignores_input.then_some(())).is_none() {
        let was_dragging = is_dragging(window);
        inputs.into_iter().for_each(|input| web::input::send(window, input));
        if is_dragging(window) && !was_dragging {
            page.target.emit(
                Topic::Drags,
                "Input.dragIntercepted",
                || json!({"data": {"items": [], "dragOperationsMask": -1}}),
            );
        }
    }
    done()
}

fn keys(call: &Call, modifiers: Modifiers) -> Result<Vec<RawInput>> {
    let text: &str = call.or_default("text")?;
    let typed = if matches!(text, "\r" | "\n") { "Enter" } else { text };
    let value = Some(call.or_default::<&str>("key")?).filter(|key| !key.is_empty()).unwrap_or(typed).into();
    let key =
        Key { value, code: call.or_default("code")?, key_code: call.or_default("windowsVirtualKeyCode")? };
    let is_typed = typed == "Enter" || (!text.is_empty() && !text.contains(char::is_control));
    let character = is_typed.then(|| RawInput::Char(Key { value: typed.into(), ..key.clone() }, modifiers));
    Ok(match call.get("type")? {
        KeyEvent::KeyDown => [RawInput::KeyDown(key, modifiers)].into_iter().chain(character).collect(),
        KeyEvent::RawKeyDown => vec![RawInput::KeyDown(key, modifiers)],
        KeyEvent::Char => Vec::from_iter(character),
        KeyEvent::KeyUp => vec![RawInput::KeyUp(key, modifiers)],
    })
}
