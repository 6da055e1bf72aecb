/* eslint-disable no-control-regex -- Control characters are what this file reads. */
import { TerminalScreen } from './terminal-screen';

const CONTROL = /[\0-\x08\x0b-\x1f\x7f\x9b]/;

/**
 * Matches one piece of output: a command (a colour or a cursor move), a string (a title or a link),
 * a short escape, a control character, or text. An incomplete sequence matches as far as it goes.
 */
const PIECE =
  /(?:\x1b\[|\x9b)(?<values>[0-?]*)[ !]?(?<command>(?<![ !])[@A-Za-z`~]|[pq])?|\x1b[\]P^_X][^\x07\x1b\n]*|\x1b[#%()*+]?(?<short>[\dA-Za-z<=>\\])?|(?<text>[^\0-\x08\n-\x1f\x7f\x9b]+)|[^]/g;

/** What a terminal would be left showing, without colours. Ordinary text is returned as it is. */
export function plainTerminalText(text: string): string {
  return new Terminal().show(text);
}

/** Interprets terminal output as it grows. Clearing the screen keeps the text, as scrollback does. */
export class Terminal {
  #output = '';
  /** How many characters of the output have been interpreted. */
  #consumed = 0;
  #screen?: TerminalScreen;

  /** How many characters at the end of what is shown are likely to be drawn again. */
  get unsettled(): number {
    return this.#screen?.unsettled ?? 0;
  }

  /** Takes all the output so far, and returns the text to show. Only the new part is interpreted. */
  show(output: string): string {
    if (!output.startsWith(this.#output)) {
      [this.#output, this.#consumed, this.#screen] = ['', 0, undefined];
    }
    if (CONTROL.test(output.slice(this.#output.length))) this.#screen ??= new TerminalScreen();
    this.#output = output;
    if (!this.#screen) return output;
    // The first half of a surrogate pair waits for the second.
    const fresh = output.slice(this.#consumed).replace(/[\ud800-\udbff]$/, '');
    for (const { 0: piece, groups = {} } of fresh.matchAll(PIECE)) {
      const { values = '', command, short, text } = groups;
      const last = this.#consumed + piece.length === output.length;
      // The rest of this sequence may come with the next delta.
      if (last && /^[\x1b\x9b]/.test(piece) && !command && !short) break;
      this.#consumed += piece.length;
      if (text) this.#screen.write(text);
      else if (!command) this.#screen.control(piece);
      else if (/^[\d;]*$/.test(values)) this.#screen.command(command, parseInt(values) || 0);
    }
    return this.#screen.text;
  }
}
