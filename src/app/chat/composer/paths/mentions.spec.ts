import { mentionAt, withMention } from './mentions';

/** `|` marks the caret. */
const typing = (marked: string) => ({ text: marked.replace('|', ''), caret: marked.indexOf('|') });

describe('a mention', () => {
  it('is what follows an @ up to the caret, but not in an address', () => {
    const texts = ['@|', 'See @sr|c', '看@说|', '(@"a b|', 'me@host|', '@done |', '@"a b" |'];
    expect(texts.map((text) => mentionAt(typing(text)))).toEqual([
      '',
      'sr',
      '说',
      'a b',
      undefined,
      undefined,
      undefined,
    ]);
  });

  it('is completed in the middle of a text, and stays open for a folder', () => {
    expect(withMention(typing('Fix @ta| now'), 'src/tax.ts')).toEqual(
      typing('Fix @src/tax.ts |now'),
    );
    expect(withMention(typing('@my| now'), 'my docs/')).toEqual(typing('@"my docs/| now'));
    expect(withMention(typing('@"my docs/|'), 'my docs/a')).toEqual(typing('@"my docs/a" |'));
  });
});
