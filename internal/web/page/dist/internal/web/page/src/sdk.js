export * from "../../../../sdk/typescript/src/index.js";
