// The tracer's parser. Node.js has a copy of its own, which reads all the syntax that it runs.

const sources = Reflect.get(process, "binding")("natives");
const acorn = { parse: undefined };
new Function("exports", "module", sources["internal/deps/acorn/acorn/dist/acorn"])(acorn, {});
exports.parse = acorn.parse;
