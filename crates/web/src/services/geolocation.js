// The device has a position only if an inspector gives it one. https://w3c.github.io/geolocation/
//
// Deviation: a watch reports once.

import { INTERNAL, checkInternal, defineInterface } from "../idl/idl.js";
import { stateOf } from "./permissions.js";

const { position } = import.meta;
const [PERMISSION_DENIED, POSITION_UNAVAILABLE, TIMEOUT] = [1, 2, 3];
const UNKNOWN = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };

export class GeolocationPositionError {
  #code;

  constructor(token = undefined, code = undefined) {
    checkInternal(token);
    this.#code = code;
  }

  get code() {
    return this.#code;
  }

  get message() {
    return this.#code === PERMISSION_DENIED ? "User denied Geolocation" : "Position unavailable";
  }
}
defineInterface(GeolocationPositionError, { constants: { PERMISSION_DENIED, POSITION_UNAVAILABLE, TIMEOUT } });

function locate(succeed, fail) {
  if (typeof succeed !== "function") throw new TypeError("The callback is not a function.");
  return setTimeout(() => {
    const [isGranted, coords] = [stateOf("geolocation") === "granted", position()];
    if (isGranted && coords) succeed({ coords: { ...coords, ...UNKNOWN }, timestamp: Date.now() });
    else fail?.(new GeolocationPositionError(INTERNAL, isGranted ? POSITION_UNAVAILABLE : PERMISSION_DENIED));
  });
}

export class Geolocation {
  constructor(token = undefined) {
    checkInternal(token);
  }

  getCurrentPosition(succeed, fail = undefined) {
    locate(succeed, fail);
  }

  watchPosition(succeed, fail = undefined) {
    return locate(succeed, fail);
  }

  clearWatch(id) {
    clearTimeout(id);
  }
}

export const geolocation = new Geolocation(INTERNAL);
