// Makes `Date` keep local time in another zone. The engine knows only the process's, which all pages share.
// `offsetAt` gives the zone's distance from UTC at an instant, in milliseconds.
(offsetAt) => {
  const Plain = Date;
  const { prototype, parse, UTC } = Plain;
  const { getTime, setTime, getTimezoneOffset, toUTCString } = prototype;
  const DAY = 86400000;
  const define = (name, value) => Object.defineProperty(prototype, name, { value });

  // A "wall" is a date whose UTC fields are what the zone's clocks show.
  const wallOf = (date) => new Plain(getTime.call(date) + offsetAt(getTime.call(date)));
  // A time that the clocks skip or repeat is read with the offset from before the change.
  const fromWall = (wall) => {
    const [before, after] = [offsetAt(wall - DAY), offsetAt(wall + DAY)];
    return wall - (offsetAt(wall - before) !== before && offsetAt(wall - after) === after ? after : before);
  };

  for (const field of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
    const [get, set] = [prototype[`getUTC${field}`], prototype[`setUTC${field}`]];
    define(`get${field}`, function () {
      return get.call(wallOf(this));
    });
    if (!set) continue;
    define(`set${field}`, function (...values) {
      return setTime.call(this, fromWall(set.apply(wallOf(this), values)));
    });
  }
  define("getTimezoneOffset", function () {
    return (getTime.call(this) - wallOf(this)) / 60000;
  });

  const spell = (name, join) =>
    define(name, function () {
      if (Number.isNaN(getTime.call(this))) return "Invalid Date";
      const [weekday, day, month, year, time] = toUTCString.call(wallOf(this)).replace(",", "").split(" ");
      const minutes = Math.trunc(offsetAt(getTime.call(this)) / 60000);
      const digits = String(Math.trunc(Math.abs(minutes) / 60) * 100 + (Math.abs(minutes) % 60)).padStart(4, "0");
      const zone = new Intl.DateTimeFormat("en-US", { timeZoneName: "long" }).formatToParts(this).at(-1).value;
      return join(`${weekday} ${month} ${day} ${year}`, `${time} GMT${minutes < 0 ? "-" : "+"}${digits} (${zone})`);
    });
  spell("toString", (date, time) => `${date} ${time}`);
  spell("toDateString", (date) => date);
  spell("toTimeString", (_, time) => time);

  // An ISO date without a time is in UTC, and any other text without a zone is local.
  const HAS_ZONE = /^[-+]?\d{4,6}(-\d\d){0,2}$|\d\s*(Z|UTC?|GMT|[ECMP][SD]T)\b|:\d\d(\.\d+)?\s*[-+]\d|\b(UTC|GMT)\b/i;
  Plain.parse = (text) => {
    const time = parse(text);
    return HAS_ZONE.test(text) ? time : fromWall(time - getTimezoneOffset.call(new Plain(time)) * 60000);
  };
  globalThis.Date = prototype.constructor = new Proxy(Plain, {
    apply: () => new Plain().toString(),
    construct(_, args, target) {
      if (args.length > 1) args = [fromWall(UTC(...args))];
      else if (typeof args[0] === "string") args = [Plain.parse(args[0])];
      return Reflect.construct(Plain, args, target);
    },
  });
};
