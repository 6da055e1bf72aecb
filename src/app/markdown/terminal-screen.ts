/** The cursor cannot move further up than this, so the lines above are final. */
const ROWS = 200;
/** The cursor can move right as far as this, or to the end of a longer line. */
const COLUMNS = 300;

/** The lines that a terminal shows, and its cursor. */
export class TerminalScreen {
  /** The lines that have scrolled out of the cursor's reach. */
  #history = '';
  readonly #rows: string[][] = [[]];
  #row = 0;
  #column = 0;
  #saved = { row: 0, column: 0 };
  /** How many lines up from the bottom the output has gone back to redraw. */
  #redrawn = 0;

  get text(): string {
    return this.#history + textOf(this.#rows);
  }

  /** How many characters at the end are likely to be drawn again. */
  get unsettled(): number {
    return this.#redrawn && textOf(this.#rows.slice(-this.#redrawn)).length;
  }

  /** Writes at the cursor. Rewriting a line from its start clears it, so no old text is left over. */
  write(text: string): void {
    const line = this.#lineToChange();
    if (this.#column === 0) line.length = 0;
    while (line.length < this.#column) line.push(' ');
    for (const character of text) line[this.#column++] = character;
  }

  /** Applies a control character or a short escape sequence. */
  control(code: string): void {
    if ('\n\v\f'.includes(code)) this.#nextLine();
    else if (code === '\r') this.#column = 0;
    else if (code === '\b') this.command('D', 1);
    else if (code === '\x1bM') this.command('A', 1);
    else if (code === '\x1b7') this.command('s', 0);
    else if (code === '\x1b8') this.command('u', 0);
    else if (code === '\x1bc') this.#freshLine();
  }

  /** Applies a control sequence, given its last letter and its first number. */
  command(letter: string, value: number): void {
    const count = value || 1;
    switch (letter) {
      case 'A':
        return this.#move(this.#row - count, this.#column);
      case 'B':
        return this.#move(this.#row + count, this.#column);
      case 'C':
        return this.#move(this.#row, this.#column + count);
      case 'D':
        return this.#move(this.#row, this.#column - count);
      case 'E':
        return this.#move(this.#row + count, 0);
      case 'F':
        return this.#move(this.#row - count, 0);
      case 'G':
        return this.#move(this.#row, count - 1);
      // The program's screen size is unknown, so a move to an absolute position starts a new line.
      case 'H':
      case 'f':
        return this.#freshLine();
      case 'J':
        if (value > 0) return this.#freshLine();
        this.#eraseInLine(0);
        this.#rows.length = this.#row + 1;
        return;
      case 'K':
        return this.#eraseInLine(value);
      case 's':
        this.#saved = { row: this.#row, column: this.#column };
        return;
      case 'u':
        return this.#move(this.#saved.row, this.#saved.column);
    }
  }

  #eraseInLine(part: number): void {
    const line = this.#lineToChange();
    if (part === 1 && this.#column + 1 < line.length) line.fill(' ', 0, this.#column + 1);
    else line.splice(part === 0 ? this.#column : 0);
  }

  #lineToChange(): string[] {
    const line = this.#rows[this.#row] ?? [];
    const depth = this.#rows.length - this.#row;
    if (depth > 1 || this.#column < line.length) this.#redrawn = Math.max(this.#redrawn, depth);
    return line;
  }

  #move(row: number, column: number): void {
    this.#row = Math.max(0, Math.min(row, this.#rows.length - 1));
    const width = Math.max(COLUMNS, this.#rows[this.#row]?.length ?? 0);
    this.#column = Math.max(0, Math.min(column, width));
  }

  #freshLine(): void {
    this.#move(Infinity, 0);
    if (this.#rows[this.#row]?.length) this.#nextLine();
  }

  #nextLine(): void {
    this.#column = 0;
    if (++this.#row === this.#rows.length) this.#rows.push([]);
    if (this.#rows.length <= ROWS) return;
    this.#history += `${textOf(this.#rows.splice(0, 1))}\n`;
    this.#row--;
    this.#saved.row--;
  }
}

function textOf(rows: string[][]): string {
  return rows.map((line) => line.join('')).join('\n');
}
