export { ClientError } from "./errors.js";
export { connect, login } from "./player.js";
export { distance } from "./world.js";
