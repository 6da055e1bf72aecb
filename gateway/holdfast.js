#!/usr/bin/env node
// The installed command. It is JavaScript, and imports nothing yet, so that an old Node gets a plain message.
if (parseInt(process.versions.node, 10) < 24) {
  console.error(`Holdfast needs Node 24 or later, and this is Node ${process.versions.node}.`);
  process.exit(1);
}
void import('./cli.js');
