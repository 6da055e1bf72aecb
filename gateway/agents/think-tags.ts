/** What models put around their thinking, when their server does not take it out of the reply. */
const TAGS: readonly (readonly [open: string, close: string])[] = [
  ['<think>', '</think>'],
  ['<thinking>', '</thinking>'],
  ['<thought>', '</thought>'],
  ['<reasoning>', '</reasoning>'],
  ['<seed:think>', '</seed:think>'],
  ['[think]', '[/think]'],
  ['◁think▷', '◁/think▷'],
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['<|start_thinking|>', '<|end_thinking|>'],
  ['<|channel>thought', '<channel|>'],
  ['<|channel|>analysis<|message|>', '<|end|><|start|>assistant<|channel|>final<|message|>'],
  // The prompt opened the block, and the model closed it at once.
  ['</think>', ''],
];

export type Say = (type: 'thinking' | 'delta', text: string) => void;

/** Unlike `toLowerCase`, this never changes a text's length. */
const lowerAscii = (text: string): string => text.replace(/[A-Z]+/g, (run) => run.toLowerCase());

/** Parts a leading block of thinking from the reply. Any later tag is the reply's own text. */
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

  /** Gives up the text that was held back. */
  flush(): void {
    this.#release(this.#held.length);
  }

  #findOpen(): void {
    const text = this.#held.trimStart();
    const lower = lowerAscii(text);
    const found = TAGS.find(([open]) => lower.startsWith(open));
    if (found) {
      this.#held = text.slice(found[0].length);
      this.#close = found[1];
      this.#place = 'thinking';
    } else if (!TAGS.some(([open]) => open.startsWith(lower))) {
      this.#place = 'reply';
    }
  }

  #findClose(): void {
    const lower = lowerAscii(this.#held);
    const at = lower.indexOf(this.#close);
    if (at >= 0) {
      this.#release(at);
      this.#held = this.#held.slice(this.#close.length);
      this.#place = 'after_thinking';
      return;
    }
    let certain = Math.max(0, lower.length - this.#close.length);
    while (!this.#close.startsWith(lower.slice(certain))) certain++;
    this.#release(certain);
  }

  #release(length: number): void {
    this.#say(this.#place === 'thinking' ? 'thinking' : 'delta', this.#held.slice(0, length));
    this.#held = this.#held.slice(length);
  }
}
