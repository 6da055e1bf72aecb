/** What models put around their thinking, when their server does not take it out of the reply. */
const TAGS: readonly (readonly [open: string, close: string])[] = [
  ['<think>', '</think>'],
  ['<thinking>', '</thinking>'],
  ['<thought>', '</thought>'],
  ['<reasoning>', '</reasoning>'],
  ['<seed:think>', '</seed:think>'],
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  ['<|channel>thought', '<channel|>'],
  ['<|channel|>analysis<|message|>', '<|end|><|start|>assistant<|channel|>final<|message|>'],
  // The prompt opened the block, and the model closed it at once.
  ['</think>', ''],
];

export type Say = (type: 'thinking' | 'delta', text: string) => void;

/** A lower-case tag matches in any case. Only ASCII is folded, so that positions stay the same. */
const foldedFor = (tag: string, text: string): string =>
  /[A-Z]/.test(tag) ? text : text.replace(/[A-Z]+/g, (run) => run.toLowerCase());

/** Separates a leading block of thinking from the reply. Any later tag is the reply's own text. */
export class ThinkTagSplitter {
  readonly #say: Say;
  #place: 'start' | 'thinking' | 'after_thinking' | 'reply' = 'start';
  #close = '';
  /** Text that may yet turn out to be part of a tag. */
  #held = '';

  constructor(say: Say) {
    this.#say = say;
  }

  push(text: string): void {
    this.#held += text;
    if (this.#place === 'start') this.#findOpen();
    if (this.#place === 'thinking') this.#findClose();
    if (this.#place === 'after_thinking') {
      this.#held = this.#held.trimStart();
      if (this.#held) this.#place = 'reply';
    }
    if (this.#place === 'reply') this.flush();
  }

  /** Emits the text that was held back. */
  flush(): void {
    this.#release(this.#held.length);
  }

  #findOpen(): void {
    const text = this.#held.trimStart();
    const found = TAGS.find(([open]) => foldedFor(open, text).startsWith(open));
    if (found) {
      this.#held = text.slice(found[0].length);
      this.#close = found[1];
      this.#place = 'thinking';
    } else if (!TAGS.some(([open]) => open.startsWith(foldedFor(open, text)))) {
      this.#place = 'reply';
    }
  }

  #findClose(): void {
    const text = foldedFor(this.#close, this.#held);
    const at = text.indexOf(this.#close);
    if (at >= 0) {
      this.#release(at);
      this.#held = this.#held.slice(this.#close.length);
      this.#place = 'after_thinking';
      return;
    }
    let certain = Math.max(0, text.length - this.#close.length);
    while (!this.#close.startsWith(text.slice(certain))) certain++;
    this.#release(certain);
  }

  #release(length: number): void {
    this.#say(this.#place === 'thinking' ? 'thinking' : 'delta', this.#held.slice(0, length));
    this.#held = this.#held.slice(length);
  }
}
