import { twice } from "./twice.js";
import settings from "./settings.json" with { type: "json" };

export const answer = twice(settings.half);
export const url = import.meta.url;
