// https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#imagedata

import { defineInterface, domException, isObject, requireArguments, toDictionary, toEnum } from "../idl/idl.js";

export class ImageData {
  #data;
  #width;
  #height;
  #colorSpace;

  constructor(...args) {
    requireArguments(args, 2, "ImageData");
    const data = isObject(args[0]) ? args.shift() : null;
    const [width, height = data?.length / 4 / width, settings] = args;
    const { colorSpace = "srgb" } = toDictionary(settings);
    this.#colorSpace = toEnum(colorSpace, ["srgb", "display-p3"], "PredefinedColorSpace");
    [this.#width, this.#height] = [width, height].map((size) => Math.abs(Math.trunc(size)));
    const length = 4 * this.#width * this.#height;
    if (!length || (data && data.length !== length))
      throw domException("IndexSizeError", "The size must not be zero, and must be that of the data.");
    this.#data = data ?? new Uint8ClampedArray(length);
  }

  get data() {
    return this.#data;
  }

  get width() {
    return this.#width;
  }

  get height() {
    return this.#height;
  }

  get colorSpace() {
    return this.#colorSpace;
  }
}
defineInterface(ImageData);
