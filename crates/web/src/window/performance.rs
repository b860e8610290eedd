//! `performance`, on page time. <https://w3c.github.io/hr-time/#the-performance-interface>

use super::engine_gaps::epoch_ms;
use crate::bindings::*;

pub static TIMELINE: Library = library!("window/timeline.js")
    .globals(&[
        "PerformanceEntry",
        "PerformanceMark",
        "PerformanceMeasure",
        "PerformanceNavigationTiming",
        "PerformanceObserver",
        "PerformanceObserverEntryList",
    ])
    .natives(&[method("now", 0, |c| c.ret(c.now())), method("timeOrigin", 0, time_origin)]);

pub static PERFORMANCE: Interface =
    Interface::new("Performance").extends(&EVENT_TARGET).everywhere().members(&[
        method("now", 0, |c| c.ret(c.now())),
        getter("timeOrigin", |c| c.same_object(|| time_origin(c))),
        getter("timing", |c| c.same_object(|| timeline(c))),
        getter("navigation", |c| c.same_object(|| timeline(c))),
        method("mark", 1, timeline),
        method("measure", 1, timeline),
        method("clearMarks", 0, timeline),
        method("clearMeasures", 0, timeline),
        method("getEntries", 0, timeline),
        method("getEntriesByName", 1, timeline),
        method("getEntriesByType", 1, timeline),
        // No resource timings are kept, so there are none to clear or make room for.
        method("clearResourceTimings", 0, |c| c.ret(())),
        method("setResourceTimingBufferSize", 1, |c| c.ret(())),
        method("toJSON", 0, |c| c.record(&[("timeOrigin", time_origin(c)?)])),
    ]);

fn time_origin(c: &Call) -> Result {
    c.ret(epoch_ms(c) - c.now())
}

fn timeline(c: &Call) -> Result {
    c.call_library(&TIMELINE, c.member().name, &c.rest(0)?)
}
