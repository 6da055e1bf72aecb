// The protocols that the app speaks, one on each line.
export { SessionAdapter } from './session-protocol/session-adapter';
export { TaskAdapter } from './task-protocol/task-adapter';
