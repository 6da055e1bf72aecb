import { plainTerminalText, Terminal } from './terminal-text';

/** Each is named for the program that printed it, or for what it does. */
const OUTPUTS: Record<string, [printed: string, shown: string]> = {
  git: [
    'remote: Counting:   1% (6/559)\x1b[K\rremote: Counting: 100% (559/559), done.\x1b[K\r\n\x1b[33mcommit fce885b\x1b[m\r\n',
    'remote: Counting: 100% (559/559), done.\ncommit fce885b\n',
  ],
  ls: ['\x1b[0m\x1b[01;34m\x1b]8;;file://vm/src/app\x07app\x1b]8;;\x07\x1b[0m  a.ts', 'app  a.ts'],
  grep: ['h\x1b[01;31m\x1b[Kell\x1b[m\x1b[Ko', 'hello'],
  npm: ['⠙\x1b[1G\x1b[0K⠹\x1b[1G\x1b[0K2.4.0\r\n⠸\x1b[1G\x1b[0K', '2.4.0\n'],
  pip: [
    '\x1b[?25l  \x1b[38;5;237m━━\x1b[0m 0.0/1.3 MB\r\x1b[2K  \x1b[38;5;70m━━\x1b[0m 1.3/1.3 MB\r\n\x1b[?25hSaved',
    '  ━━ 1.3/1.3 MB\nSaved',
  ],
  'a shorter last state': ['Downloading 10%\rDownloading 100%\rDone\r\r\nnext\r', 'Done\nnext'],
  backspaces: ['N\bNA\bA _\bx |\b/\b-\bok 🙂\b!', 'NA x ok !'],
  'lines drawn again': ['top\na 1%\nb 1%\n\x1b[2Aa 9%\x1b[K\nb 9%\x1b[K\n', 'top\na 9%\nb 9%\n'],
  'lines erased': ['top\na\nb\x1b[2K\x1b[1A\x1b[2K\x1b[Gc\nd\ne\x1b[F\x1b[J', 'top\nc\n'],
  'a saved cursor': ['at \x1b71%\x1b89%\x1b[3C!', 'at 9%   !'],
  'a cleared screen': ['one\x1b[H\x1b[2J\x1b[3Jtwo\x1bcthree', 'one\ntwo\nthree'],
  'titles and modes': [
    '\x1b]0;标题\x1b\\a\x1b(B\x1b[4:3m\x1b[2 q\x1b=\x07\0\x9b1mb\x1bP1$r\x1b\\',
    'ab',
  ],
  'cut sequences': [
    'a\x1b[38;5\n[cut]\nb\x1b]8;;http://x\nc\x1b[3... d\x1b[',
    'a\n[cut]\nb\nc... d',
  ],
  'a move far outside the screen': ['a\x1b[999999999Bb\x1b[999999999A\x1b[999999999C', 'ab'],
  'more lines than a screen': ['\x1b[1mx\r\n'.repeat(300), 'x\n'.repeat(300)],
  'no terminal': ['a[31m\tb \\x1b[0m 你好\n', 'a[31m\tb \\x1b[0m 你好\n'],
};

describe('terminal text', () => {
  for (const [name, [printed, shown]] of Object.entries(OUTPUTS)) {
    it(`is clean, whole and a character at a time: ${name}`, () => {
      expect(plainTerminalText(printed)).toBe(shown);
      const terminal = new Terminal();
      for (let at = 0; at <= printed.length; at++) {
        const part = printed.slice(0, at);
        expect(terminal.show(part)).toBe(plainTerminalText(part));
      }
    });
  }

  it('starts again when the output is replaced', () => {
    const terminal = new Terminal();
    terminal.show('\x1b[1mfirst');
    expect(terminal.show('\x1b[1msecond')).toBe('second');
  });
});
