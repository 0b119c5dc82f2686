export { hashOf } from "@onbook/service";
