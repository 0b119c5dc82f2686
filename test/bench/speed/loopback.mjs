// Portkey's gateway listens on every interface, and has no setting for it. This gives it a free port on loopback,
// and lets it connect nowhere else.
import { Server, Socket } from "node:net";

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const { host } = args.flat()[0];
  if (host !== "127.0.0.1") throw new Error(`A peer may not connect to ${host}.`);
  return connect.apply(this, args);
};

const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  this.once("listening", () => console.log(`listening http://127.0.0.1:${this.address().port}`));
  return listen.call(this, 0, "127.0.0.1", ...args.filter((arg) => typeof arg === "function"));
};
