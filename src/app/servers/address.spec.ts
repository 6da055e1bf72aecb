import * as fc from 'fast-check';
import { appLink, parseAddress, parseHeaders } from './address';

describe('an address', () => {
  it('is the same however it was typed', () => {
    const typed = [
      'https://desk.example/hf/',
      ' HTTPS://Desk.Example/hf\r\n',
      '\ufeffdesk.example/hf//',
      'https：//desk。example:443/hf/message',
      'https://desk.example/hf/#/chat/1',
    ];
    expect(new Set(typed.map((text) => parseAddress(text)?.baseUrl))).toEqual(
      new Set(['https://desk.example/hf/']),
    );
  });

  it('is plain HTTP without a scheme only when it is nearby and has a port', () => {
    const typed = [
      '192.168.1.5:8787',
      'localhost:8787',
      'desk.ts.net',
      'agent.example:8787',
      'desk.lan:443',
    ];
    expect(typed.map((text) => parseAddress(text)?.baseUrl.split(':')[0])).toEqual([
      'http',
      'http',
      'https',
      'https',
      'https',
    ]);
  });

  it('carries the code of either kind of link', () => {
    const address = { baseUrl: 'http://10.0.2.2:8787/a%20b/', code: 'abc' };
    expect([parseAddress(`${address.baseUrl}#pair=abc`), parseAddress(appLink(address))]).toEqual([
      address,
      address,
    ]);
  });

  it('is found in a link as people pass it on', () => {
    const link = 'http://10.0.2.2:8787/#pair=abc1';
    const address = { baseUrl: 'http://10.0.2.2:8787/', code: 'abc1' };
    for (const text of [
      link.toUpperCase(),
      `${link}.`,
      `(${link})。`,
      `Open this link to pair. It works once, for 10 minutes:\r\n${link}\r\nThanks`,
      link.replace('#pair=', '#/pair%3D'),
      `See ${appLink(address)}.`,
      '10.0.2.2: 8787/#pair=abc1',
    ])
      expect(parseAddress(text)).withContext(text).toEqual(address);
  });

  it('is refused when it is none', () => {
    for (const text of [
      '',
      'two words',
      'ftp://desk',
      'https://me:pw@desk',
      'holdfast://pair?url=javascript:1',
    ]) {
      expect(parseAddress(text)).withContext(text).toBeUndefined();
    }
  });

  it('reads back as itself', async () => {
    await fc.assert(
      fc.property(fc.oneof(fc.webUrl({ withFragments: true }), fc.string()), (text) => {
        const baseUrl = parseAddress(text)?.baseUrl;
        expect(baseUrl && parseAddress(baseUrl)?.baseUrl).toBe(baseUrl);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('extra headers', () => {
  it('are read from lines as they were pasted, or the bad line is named', () => {
    expect(parseHeaders('\ufeffX-A: 1: 2 \r\n\r\n x-b：b\r')).toEqual({
      headers: { 'X-A': '1: 2', 'x-b': 'b' },
    });
    for (const badLine of ['no colon', 'X: 密', 'Authorization: x'])
      expect(parseHeaders(`X: 1\n${badLine}`)).toEqual({ badLine });
  });
});
