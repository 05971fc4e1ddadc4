import { Door } from "./door.js";
import { Game } from "./game.js";
const door = new Door((client) => new Game(client).play());
door.open();
