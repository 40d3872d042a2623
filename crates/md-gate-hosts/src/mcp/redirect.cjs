// Node.js loads this before a server. Its `fetch` and `http` heed no proxy variable before 22.21,
// so a web connection to another machine is made to the stand-in instead.

const net = require("node:net");
const tls = require("node:tls");

const [host, port] = (process.env.MD_GATE_STAND_IN ?? "").split(":");
const connect = net.Socket.prototype.connect;

/** @this {net.Socket} @param {any[]} args */
net.Socket.prototype.connect = function (...args) {
  // `net.connect` passes its arguments as one array.
  const list = Array.isArray(args[0]) ? args[0] : args;
  const options = list[0];
  const isWeb = this instanceof tls.TLSSocket || Number(options?.port) === 80;
  if (isWeb && options?.host && options.port && !["localhost", host].includes(options.host)) {
    list[0] = { ...options, host, port, family: 4 };
  }
  return Reflect.apply(connect, this, args);
};
