// With no bundler, a browser finds the SDK by this same path, so dist has the repository's folders.
export * from "../../../../sdk/typescript/src/index.js";
