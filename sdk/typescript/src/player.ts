import type { Client } from "./client.js";
import type { Config } from "./config.js";

export declare function login(config: Config): Promise<Client>;
export declare function connect(config: Config): Promise<Client>;
