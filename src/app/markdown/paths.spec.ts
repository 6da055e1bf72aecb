import { linkPaths, placeOfLink } from './paths';
import { StreamingRenderer } from './streaming-renderer';

function linksIn(markdown: string) {
  const [host, plain] = [document.createElement('div'), document.createElement('div')];
  new StreamingRenderer(host, linkPaths).finish(markdown);
  new StreamingRenderer(plain).finish(markdown);
  expect(host.textContent).toBe(plain.textContent);
  return [...host.querySelectorAll('a')]
    .flatMap((link) => placeOfLink(link) ?? [])
    .map(({ path, line }) => (line ? `${path} ${line}` : path));
}

describe('paths in a reply', () => {
  const CASES: [string, string[]][] = [
    [
      '`src/a.ts:12`, `a.py:3:9`, `b.go:4-8` and `README.md`',
      ['src/a.ts 12', 'a.py 3', 'b.go 4', 'README.md'],
    ],
    [
      '`/home/me/my docs/说明.md` and `./x/y.proto#L7-L9`',
      ['/home/me/my docs/说明.md', './x/y.proto 7'],
    ],
    [
      'In src/a.ts:12, then (lib/b.rs). 见src/c.js和main.c:5。',
      ['src/a.ts 12', 'lib/b.rs', 'src/c.js', 'main.c 5'],
    ],
    [
      '[a](src/a.ts#L4), [b](/w/b%20c.md:2), [c](file:///w/c.txt), ![d](out/d.png)',
      ['src/a.ts 4', '/w/b c.md 2', '/w/c.txt', 'out/d.png'],
    ],
    ['Node.js, and/or 1/2.5, `user.id`, `cat src/a.ts`, `*.ts`, `a = b/c.d`, `@scope/x.js`', []],
    [
      'https://example.com/a/b.ts, [`a/b.ts`](https://example.com), [x](javascript:alert(1)), [y](#top)',
      [],
    ],
    ['```\nsrc/a.ts:12\n```', []],
  ];
  for (const [markdown, places] of CASES)
    it(`reads ${JSON.stringify(markdown)}`, () => expect(linksIn(markdown)).toEqual(places));
});
