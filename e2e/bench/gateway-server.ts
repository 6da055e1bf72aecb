// One server of the gateway's benchmark, in a process of its own: `bare`, or the gateway on a data folder.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { AgentRegistry } from '../../gateway/agents/agent-registry.ts';
import { startGateway } from '../../gateway/gateway.ts';
import { listen } from '../support/loopback.ts';

const [data, events] = [process.argv[2], Number(process.argv[3])];
const go = Promise.withResolvers<undefined>();
process.on('message', () => {
  go.resolve(undefined);
  process.send!({ ...process.resourceUsage(), maxRSS: peakKilobytes() });
});
process.on('disconnect', () => process.exit());

/** On Linux `maxRSS` starts at the parent's, which hides whatever stays below it. */
function peakKilobytes(): number {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]);
}

/** Fifty events a second. */
async function tick(emit: (text: string) => void): Promise<undefined> {
  await go.promise;
  return new Promise((resolve) => {
    let count = 0;
    const timer = setInterval(() => {
      emit('word ');
      if (++count === events) resolve(void clearInterval(timer));
    }, 20);
  });
}

if (data === 'bare') {
  const server = createServer(async (_, response) => {
    let id = 0;
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    await tick((text) =>
      response.write(`id: ${++id}\nevent: delta\ndata: ${JSON.stringify({ text })}\n\n`),
    );
    response.end();
  });
  process.send!({ url: (await listen(server)).url, tokens: [''] });
} else {
  const agent = {
    accepts: ['*/*'],
    // With no events to make, it says the message back in small pieces.
    async run({ emit, text: message }: any) {
      if (events) return tick((text) => emit({ type: 'delta', text }));
      for (const text of message.match(/.{1,20}/g)) emit({ type: 'delta', text });
      return undefined;
    },
  };
  const registry = new AgentRegistry([{ id: 'a', name: 'A', agent, folder: data, roots: [] }]);
  const times = { retentionMs: 1e12, idleMs: 90_000, heartbeatMs: 15_000 };
  const { port, services } = await startGateway({
    host: '127.0.0.1',
    port: 0,
    data,
    registry,
    origins: [],
    push: { origins: [], delayMs: 5000 },
    logger: false,
    ...times,
  });
  const tokens = ['a', 'b'].map(
    (user) => services.access.pair(services.access.newCode(user))!.token,
  );
  process.send!({ url: `http://127.0.0.1:${port}/`, tokens });
}
