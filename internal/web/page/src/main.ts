import { Door } from "./door.js";

new Door().open();
