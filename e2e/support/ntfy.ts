import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { answersOn, freePort } from './loopback.ts';

/** A real ntfy server on loopback, which keeps its messages in memory. */
export async function startNtfy() {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const flags = ['--listen-http', `127.0.0.1:${port}`, '--base-url', origin];
  const child = spawn('ntfy', ['serve', '--config', '/dev/null', ...flags], {
    stdio: 'ignore',
    env: { ...process.env, NTFY_VISITOR_REQUEST_LIMIT_EXEMPT_HOSTS: '127.0.0.1' },
  });
  await answersOn(port);
  return {
    origin,
    /** The address that ntfy's app gives a UnifiedPush client. */
    endpoint: (topic: string) => `${origin}/${topic}?up=1`,
    /** The body of each message that a topic has been sent. */
    async bodies(topic: string): Promise<Buffer[]> {
      const lines = await (await fetch(`${origin}/${topic}/json?poll=1`)).text();
      return (lines.match(/.+/g) ?? []).map((line) =>
        Buffer.from(JSON.parse(line).message, 'base64'),
      );
    },
    [Symbol.asyncDispose]: async () => void (child.kill('SIGKILL') && (await once(child, 'exit'))),
  };
}
