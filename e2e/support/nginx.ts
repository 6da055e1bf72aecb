import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GatewayProcess } from './gateway-process.ts';
import { answersOn, freePort } from './loopback.ts';

/** The real nginx before a gateway, with the manual's own block: TLS, and a path prefix. */
export async function startNginx(gateway: GatewayProcess) {
  const folder = join(gateway.data, 'nginx');
  mkdirSync(folder);
  const port = await freePort();
  const subject = ['-subj', '/CN=127.0.0.1', '-keyout', 'key.pem', '-out', 'certificate.pem'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject], {
    cwd: folder,
    stdio: 'pipe',
  });
  const block = /```nginx\n(.*?)```/s
    .exec(readFileSync('docs/hosting.md', 'utf8'))![1]
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('http://127.0.0.1:8787/', gateway.url)
    .replaceAll('/etc/ssl/holdfast', folder);
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((kind) => `${kind}_temp_path ${folder};`)
    .join(' ');
  writeFileSync(
    join(folder, 'conf'),
    `daemon off; master_process off; pid pid; events {} http { access_log off; ${paths} ${block} }`,
  );
  let child: ChildProcess;
  const start = async () => {
    child = spawn('nginx', ['-p', folder, '-c', 'conf', '-e', 'errors'], { stdio: 'inherit' });
    await answersOn(port);
  };
  const stop = async () => void (child.kill('SIGKILL') && (await once(child, 'exit')));
  await start();
  return { url: `https://127.0.0.1:${port}/holdfast`, start, stop, [Symbol.asyncDispose]: stop };
}
