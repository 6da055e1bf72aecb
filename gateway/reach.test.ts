import assert from 'node:assert/strict';
import { test } from 'node:test';
import { reachOf } from './reach.ts';

const ip = (address: string, internal = false) => [{ address, family: 'IPv4' as const, internal }];
const LOOPBACK = { lo: ip('127.0.0.1', true) };

test('names the addresses that a phone can reach, with the local network first', () => {
  const interfaces = {
    ...LOOPBACK,
    docker0: ip('172.17.0.1'),
    tailscale0: ip('100.101.1.2'),
    eth0: ip('169.254.3.4'),
    eth1: ip('203.0.113.5'),
    wlan0: ip('192.168.1.20'),
  };
  for (const wildcard of ['0.0.0.0', '[::]'])
    assert.deepEqual(reachOf(`http://${wildcard}:8787/`, interfaces), {
      local: 'http://127.0.0.1:8787/',
      addresses: [
        { url: 'http://192.168.1.20:8787/', via: 'network' },
        { url: 'http://100.101.1.2:8787/', via: 'vpn' },
      ],
    });
  assert.deepEqual(reachOf('https://desk.example/hf/', interfaces).addresses, [
    { url: 'https://desk.example/hf/' },
  ]);
});

test('says why there are none', () => {
  const obstacleOf = (address: string, more = {}) =>
    reachOf(address, { ...LOOPBACK, ...more }).obstacle;
  for (const own of ['http://127.0.0.1:1/', 'https://localhost/', 'http://[::1]:1/'])
    assert.equal(obstacleOf(own, { wlan0: ip('192.168.1.20') }), 'loopback');
  assert.equal(obstacleOf('http://0.0.0.0:1/', { docker0: ip('172.17.0.1') }), 'no_network');
  assert.equal(obstacleOf('http://0.0.0.0:1/', { eth0: ip('203.0.113.5') }), 'public_http');
  assert.equal(obstacleOf('http://desk.example/'), 'public_http');
});
