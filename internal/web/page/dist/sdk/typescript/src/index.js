export { changePassword, createCharacter, deleteAccount, deleteCharacter, listCharacters, newGuestSecret } from "./account.js";
export { ClientError } from "./errors.js";
export { connect, login } from "./player.js";
export { distance } from "./world.js";
