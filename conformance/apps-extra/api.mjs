export { default } from '../apps/api.mjs';
