import { register } from "node:module";

register("./specifiers.js", import.meta.url);
