// The process that a gateway starts as its ACP agent. The agent itself is in the test, on this port.
import { connect } from 'node:net';

const socket = connect({ port: Number(process.argv[2]), host: '127.0.0.1', noDelay: true });
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('close', () => process.exit());
