// A test page loads this file and calls test(). The tests run in order once the page has settled.
// An uncaught error fails the page, unless it calls expectErrors(). Other files go in a support/ folder.

// The same server, as another origin.
var OTHER = location.origin.replace("127.0.0.1", "localhost");

var harness = {
  tests: [],
  current: "",
  errorsExpected: false,
  async run() {
    const failures = this.tests.length ? [] : ["the page has no tests"];
    for (const [name, body] of this.tests) {
      this.current = name;
      try {
        await body();
      } catch (error) {
        const place = String(error?.stack).split("\n").find((line) => line.includes(location.pathname));
        failures.push(`${name}: ${error}${place ? ` (line ${place.split(":").at(-2)} of its script)` : ""}`);
      }
    }
    return failures;
  },
  show(value) {
    if (typeof value === "string") return JSON.stringify(value);
    if (Array.isArray(value)) return `[${value.map(harness.show).join(", ")}]`;
    if (!harness.isRecord(value)) return String(value);
    return `{${Object.entries(value).map(([key, item]) => `${key}: ${harness.show(item)}`).join(", ")}}`;
  },
  isRecord: (value) => Object.prototype.toString.call(value) === "[object Object]",
  same(a, b) {
    if (Object.is(a, b)) return true;
    if (!(Array.isArray(a) && Array.isArray(b)) && !(harness.isRecord(a) && harness.isRecord(b))) return false;
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => harness.same(a[key], b[key]));
  },
};

function test(name, body) {
  harness.tests.push([name, body]);
}

function expectErrors() {
  harness.errorsExpected = true;
}

function assert(condition, message = "assertion failed") {
  if (!condition) throw new Error(message);
}

// Arrays and plain objects are compared by content, everything else by identity.
function equal(actual, expected, message = "") {
  if (!harness.same(actual, expected)) {
    throw new Error(`${message} expected ${harness.show(expected)}, got ${harness.show(actual)}`.trim());
  }
}

function throws(name, body) {
  try {
    body();
  } catch (error) {
    return equal(error.name, name, error.message);
  }
  throw new Error(`expected a ${name}`);
}

function rejects(name, promise) {
  return promise.then(
    () => assert(false, `expected a ${name}`),
    (error) => equal(error.name, name, error.message),
  );
}

// The next event of this type.
function next(target, type) {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
}

function sleep(ms = 0) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
