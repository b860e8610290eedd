//! The `Runtime` domain: running a client's code, and telling it of the console and of uncaught errors.

use std::rc::Rc;
use std::sync::Arc;

use js::{PromiseState, Value as Js};
use serde_json::{Value, json};
use web::bindings::Realm;

use super::Page;
use super::contexts::{Context, failure};
use super::objects::{CONSOLE_GROUP, RemoteObject};
use crate::call::{Call, Result, done, invalid, unknown};
use crate::session::{Session, Topic};
use crate::{new_id, now};

/// A command that waits for a promise.
pub struct Awaiting {
    call: Arc<Call>,
    context: Rc<Context>,
    promise: Js,
    group: String,
    /// Code with `await` at its top level gives a promise of `{ value }`.
    is_boxed: bool,
}

pub fn handle(page: &Page, call: &Arc<Call>) -> Result {
    let context =
        |parameter| page.context_named(call, parameter)?.map_or_else(|| page.world(&*page.top()?, None), Ok);
    match call.name() {
        "enable" | "disable" => {
            if call.session.subscribe(Topic::Runtime, call.name() == "enable") && call.name() == "enable" {
                page.replay_contexts(&call.session);
            }
            done()
        }
        "runIfWaitingForDebugger" => {
            page.target.release(&call.session);
            done()
        }
        "evaluate" => evaluate(page, call, &context("contextId")?, call.get("expression")?),
        "callFunctionOn" => call_function(page, call),
        "awaitPromise" => {
            let handle = page.handle(call.get("promiseObjectId")?)?;
            handle
                .context
                .window
                .promise_state(&handle.value)
                .ok_or("Could not find promise with given id")?;
            page.wait_for(call, &handle.context, handle.value, handle.group, false)
        }
        "compileScript" => {
            let (context, source) = (context("executionContextId")?, call.get::<&str>("expression")?);
            if let Err(error) = context.realm()?.compile(source, call.get("sourceURL")?) {
                let details = page.exception(
                    &call.session,
                    &context,
                    &context.window.error_value(error),
                    "Uncaught",
                    "",
                )?;
                return Ok(json!({"exceptionDetails": details}));
            }
            if !call.get::<bool>("persistScript")? {
                return done();
            }
            let id = new_id();
            call.session.state().compiled.insert(id.clone(), source.to_owned());
            Ok(json!({"scriptId": id}))
        }
        "runScript" => {
            let source = call.session.state().compiled.remove(call.get::<&str>("scriptId")?);
            evaluate(page, call, &context("executionContextId")?, &source.ok_or("No script with given id")?)
        }
        "getProperties" => properties(page, call),
        "releaseObject" => page.release(call.get("objectId")?).and_then(|()| done()),
        "releaseObjectGroup" | "discardConsoleEntries" => {
            let group =
                if call.name() == "releaseObjectGroup" { call.get("objectGroup")? } else { CONSOLE_GROUP };
            page.objects.borrow_mut().release_group(&call.session.id, Some(group));
            done()
        }
        "addBinding" => page.add_binding(call),
        "removeBinding" => page.remove_binding(call),
        "getHeapUsage" => {
            let bytes = page.top()?.window.heap_bytes();
            Ok(
                json!({"usedSize": bytes, "totalSize": bytes, "embedderHeapUsedSize": 0, "backingStorageSize": 0}),
            )
        }
        _ => unknown(call),
    }
}

fn evaluate(page: &Page, call: &Arc<Call>, context: &Rc<Context>, source: &str) -> Result {
    let (cx, group) = (context.realm()?, call.or_default::<String>("objectGroup")?);
    let is_async = call.or_default("replMode")? && source.contains("await");
    let outcome = cx.as_script(|| {
        cx.evaluate(source, script_name(source), is_async).inspect(|value| cx.mark_handled(value))
    });
    match outcome {
        Ok(promise) if is_async => page.wait_for(call, context, promise, group, true),
        outcome => page.finish(call, context, outcome, group),
    }
}

/// What a `sourceURL` comment on its last line calls a script.
fn script_name(source: &str) -> &str {
    let comment =
        source.trim_end().rsplit('\n').next().and_then(|line| line.trim().strip_prefix("//# sourceURL="));
    comment.unwrap_or("<anonymous>")
}

fn call_function(page: &Page, call: &Arc<Call>) -> Result {
    let (context, this, group) = match call.get::<Option<&str>>("objectId")? {
        Some(id) => page.handle(id).map(|handle| (handle.context, handle.value, handle.group))?,
        None => {
            let context = page.context_named(call, "executionContextId")?;
            let missing =
                || invalid("Either objectId or executionContextId or uniqueContextId must be specified");
            let context = context.ok_or_else(missing)?;
            (context.clone(), context.realm()?.global.clone(), String::new())
        }
    };
    let (cx, source) = (context.realm()?, call.get::<&str>("functionDeclaration")?);
    let arguments = call.params["arguments"].as_array().into_iter().flatten();
    let arguments =
        arguments.map(|argument| page.argument(&context, argument)).collect::<Result<Vec<_>>>()?;
    let group = call.get::<Option<String>>("objectGroup")?.unwrap_or(group);
    let outcome = cx.as_script(|| match cx.evaluate(&format!("({source}\n)"), script_name(source), false) {
        Ok(function) if !cx.is_function(&function) => Err("Given expression does not evaluate to a function"),
        function => Ok(function
            .and_then(|function| cx.call(&function, &this, &arguments))
            .inspect(|value| cx.mark_handled(value))),
    });
    page.finish(call, &context, outcome?, group)
}

fn properties(page: &Page, call: &Call) -> Result {
    let handle = page.handle(call.get("objectId")?)?;
    let (cx, only_own) = (handle.context.realm()?, call.or_default::<bool>("ownProperties")?);
    let (only_accessors, no_indices) = (
        call.or_default::<bool>("accessorPropertiesOnly")?,
        call.or_default::<bool>("nonIndexedPropertiesOnly")?,
    );
    let remote = |value: &Js| {
        page.remote(&call.session, &handle.context, value, &handle.group).map(|remote| json!(remote))
    };
    let fail = |error| failure(&cx, error);
    let (mut found, mut seen, mut object) =
        (Vec::new(), std::collections::HashSet::new(), handle.value.clone());
    while object.is_object() {
        for property in cx.own_properties(&object).map_err(fail)? {
            let js::Property { key, value, accessors, is_writable, is_enumerable, is_configurable } =
                property;
            let symbol = key.is_symbol().then(|| remote(&key)).transpose()?;
            let name = symbol
                .as_ref()
                .map_or_else(
                    || cx.to_string(&key).map(Value::from),
                    |symbol| Ok(symbol["description"].clone()),
                )
                .map_err(fail)?;
            let is_index = name.as_str().is_some_and(|name| name.parse::<u32>().is_ok());
            if !seen.insert(name.to_string())
                || (only_accessors && accessors.is_none())
                || (no_indices && is_index)
            {
                continue;
            }
            let mut entry = json!({"name": name, "configurable": is_configurable, "enumerable": is_enumerable, "isOwn": object == handle.value});
            match accessors {
                Some([get, set]) => (entry["get"], entry["set"]) = (remote(&get)?, remote(&set)?),
                None => (entry["value"], entry["writable"]) = (remote(&value)?, is_writable.into()),
            }
            symbol.into_iter().for_each(|symbol| entry["symbol"] = symbol);
            found.push(entry);
        }
        object = if only_own { Js::NULL } else { cx.prototype_of(&object).map_err(fail)? };
    }
    let mut result = json!({"result": found});
    if let Some(prototype) =
        cx.prototype_of(&handle.value).ok().filter(|prototype| prototype.is_object() && !only_accessors)
    {
        result["internalProperties"] = json!([{"name": "[[Prototype]]", "value": remote(&prototype)?}]);
    }
    Ok(result)
}

impl Page {
    /// Answers an evaluation, now or when its promise has settled.
    fn finish(&self, call: &Arc<Call>, context: &Rc<Context>, outcome: js::Result, group: String) -> Result {
        if let Some(limit) = context.window.interruption() {
            return Err(format!("Execution was terminated: {limit}").into());
        }
        match outcome {
            Ok(value) if value.is_object() && call.or_default("awaitPromise")? => {
                let cx = context.realm()?;
                // This follows any other thenable too.
                let promise = if cx.promise_state(&value).is_some() {
                    value
                } else {
                    cx.as_script(|| cx.settled_promise(Ok(value)))
                };
                self.wait_for(call, context, promise, group, false)
            }
            outcome => {
                let cx = context.realm()?;
                self.evaluation(
                    call,
                    context,
                    outcome.map_err(|error| cx.error_value(error)),
                    &group,
                    "Uncaught",
                )
            }
        }
    }

    fn wait_for(
        &self,
        call: &Arc<Call>,
        context: &Rc<Context>,
        promise: Js,
        group: String,
        is_boxed: bool,
    ) -> Result {
        context.window.mark_handled(&promise);
        self.awaiting.borrow_mut().push(Awaiting {
            call: call.defer(),
            context: context.clone(),
            promise,
            group,
            is_boxed,
        });
        done()
    }

    /// Answers the commands whose promises have settled, or never will.
    pub fn observe_promises(&self) {
        for awaiting in self.awaiting.take() {
            let Awaiting { call, context, promise, group, is_boxed } = &awaiting;
            let cx = &context.window;
            let outcome = match cx.promise_state(promise) {
                _ if self.context(context.id).is_err() => {
                    call.answer(Err("Execution context was destroyed.".into()));
                    continue;
                }
                Some(PromiseState::Fulfilled(boxed)) if *is_boxed => {
                    Ok(cx.get(&boxed, "value").unwrap_or_default())
                }
                Some(PromiseState::Fulfilled(value)) => Ok(value),
                Some(PromiseState::Rejected(reason)) => Err(reason),
                _ => {
                    // The script that was to settle it may be the one that a limit has just stopped.
                    match cx.interruption() {
                        Some(limit) => call.answer(Err(format!("Execution was terminated: {limit}").into())),
                        None => self.awaiting.borrow_mut().push(awaiting),
                    }
                    continue;
                }
            };
            call.answer(self.evaluation(call, context, outcome, group, "Uncaught (in promise)"));
        }
    }

    pub fn forget_promises(&self, session_id: &str) {
        self.awaiting.borrow_mut().retain(|awaiting| awaiting.call.session.id != session_id);
    }

    fn evaluation(
        &self,
        call: &Call,
        context: &Rc<Context>,
        outcome: std::result::Result<Js, Js>,
        group: &str,
        heading: &str,
    ) -> Result {
        let cx = context.realm()?;
        let remote = match outcome {
            Err(error) => {
                let details = self.exception(&call.session, context, &error, heading, group)?;
                return Ok(json!({"result": details["exception"], "exceptionDetails": details}));
            }
            Ok(value) if call.or_default("returnByValue")? => RemoteObject::by_value(&cx, &value)?,
            Ok(value) if call.or_default("generatePreview")? => {
                self.remote(&call.session, context, &value, group)?.with_preview(&cx, &value)
            }
            Ok(value) => self.remote(&call.session, context, &value, group)?,
        };
        Ok(json!({"result": remote}))
    }

    /// The protocol's `ExceptionDetails`.
    fn exception(
        &self,
        session: &Session,
        context: &Rc<Context>,
        error: &Js,
        heading: &str,
        group: &str,
    ) -> Result {
        let frames = call_frames(&context.window, error);
        let place = |name| frames.first().map_or(json!(0), |frame: &Value| frame[name].clone());
        let mut details = json!({
            "exceptionId": 1,
            "text": heading,
            "lineNumber": place("lineNumber"),
            "columnNumber": place("columnNumber"),
            "exception": self.remote(session, context, error, group)?,
            "executionContextId": context.id,
        });
        if !frames.is_empty() {
            (details["url"], details["stackTrace"]) = (place("url"), json!({"callFrames": frames}));
        }
        Ok(details)
    }

    pub fn report_uncaught(&self, cx: &Realm, error: &Js, is_rejection: bool) {
        let Some(context) = self.document_of(cx).and_then(|document| self.world(&document, None).ok()) else {
            return;
        };
        let heading = if is_rejection { "Uncaught (in promise)" } else { "Uncaught" };
        for session in self.target.audience(Topic::Runtime) {
            if let Ok(details) = self.exception(&session, &context, error, heading, CONSOLE_GROUP) {
                session.notify(
                    "Runtime.exceptionThrown",
                    &json!({"timestamp": now() * 1000.0, "exceptionDetails": details}),
                );
            }
        }
    }

    pub fn report_console(&self, cx: &Realm, method: &str, arguments: &[Js]) {
        let Some(context) = self.document_of(cx).and_then(|document| self.world(&document, None).ok()) else {
            return;
        };
        let kind = match method {
            "warn" => "warning",
            "group" => "startGroup",
            "groupCollapsed" => "startGroupCollapsed",
            "groupEnd" => "endGroup",
            other => other,
        };
        for session in self.target.audience(Topic::Runtime) {
            let describe = |value: &Js| {
                Some(self.remote(&session, &context, value, CONSOLE_GROUP).ok()?.with_preview(cx, value))
            };
            let params = json!({
                "type": kind,
                "args": arguments.iter().filter_map(describe).collect::<Vec<_>>(),
                "executionContextId": context.id,
                "timestamp": now() * 1000.0,
                "stackTrace": {"callFrames": call_frames(cx, &cx.error_value(js::type_error("")))},
            });
            session.notify("Runtime.consoleAPICalled", &params);
        }
    }
}

/// The `CallFrame`s in an error's stack. Their lines and columns count from 0.
fn call_frames(cx: &Realm, error: &Js) -> Vec<Value> {
    let stack = cx.get(error, "stack").ok().filter(Js::is_string).and_then(|stack| cx.to_string(&stack).ok());
    let frame = |line: &str| {
        let call = line.strip_prefix("    at ")?.trim_end_matches(')');
        let (function, place) = call.split_once(" (").unwrap_or(("", call));
        let mut parts = place.rsplitn(3, ':');
        let mut index = || Some(parts.next()?.parse::<u32>().ok()?.saturating_sub(1));
        let (column, line) = (index()?, index()?);
        let url = parts.next().filter(|url| !url.starts_with("internal:"))?.trim_start_matches("<anonymous>");
        let function = if function.starts_with('<') { "" } else { function };
        Some(
            json!({"functionName": function, "scriptId": "0", "url": url, "lineNumber": line, "columnNumber": column}),
        )
    };
    stack.unwrap_or_default().lines().filter_map(frame).collect()
}
