import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.ts';
import { listen } from '../support/loopback.ts';
import { STATUS } from '../support/status.ts';

test.use({ agentKind: 'acp', ignoreHTTPSErrors: true });

test('works behind the manual’s nginx block, under a prefix with TLS, on both protocols', async ({
  visitor: app,
  agent,
  gateway,
  request,
}) => {
  const folder = join(gateway.data, 'nginx');
  mkdirSync(folder);
  const free = await listen(createServer());
  await free.close();
  const subject = ['-subj', '/CN=127.0.0.1', '-keyout', 'key.pem', '-out', 'certificate.pem'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject], {
    cwd: folder,
    stdio: 'pipe',
  });
  const block = /```nginx\n(.*?)```/s
    .exec(readFileSync('docs/hosting.md', 'utf8'))![1]
    .replace('listen 443', `listen 127.0.0.1:${free.port}`)
    .replace('http://127.0.0.1:8787/', gateway.url)
    .replaceAll('/etc/ssl/holdfast', folder);
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((kind) => `${kind}_temp_path ${folder};`)
    .join(' ');
  writeFileSync(
    join(folder, 'conf'),
    `daemon off; master_process off; pid pid; events {} http { access_log off; ${paths} ${block} }`,
  );
  const nginx = spawn('nginx', ['-p', folder, '-c', 'conf', '-e', 'stderr'], { stdio: 'inherit' });
  try {
    const url = `https://127.0.0.1:${free.port}/holdfast`;
    await expect(() => request.get(`${url}/info`)).toPass();
    await app.pair(url, gateway.code);
    for (const protocol of ['task', 'session']) {
      if (protocol === 'session') await app.share();
      await app.attach({ name: 'big.bin', mimeType: '', buffer: Buffer.alloc(2_000_000) });
      const run = await app.begin(agent, protocol, 'Live');
      await app.reload();
      run.say(' text');
      await expect(app.arriving).toHaveText('Live text');
      await app.stopButton.click();
      await expect(app.text(STATUS.stopped)).toBeVisible();
    }
    expect(agent.prompts).toEqual(['task', 'session']);
  } finally {
    if (nginx.kill('SIGKILL')) await once(nginx, 'exit');
  }
});
