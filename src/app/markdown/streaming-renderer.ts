import type { Token } from 'markdown-it';
import { continuationOf, continueWith, type Continuation } from './continuation';
import { replaceAroundScrollers, SidewaysScroll } from './sideways-scroll';
import { findSplit, lineStarts } from './split-block';
import type { Extra } from './extras';
import { blocksOf, render, type Context } from './parser';

/** Finished blocks are kept in groups of this many, each of which the browser lays out on its own. */
const GROUP_SIZE = 16;

/**
 * Renders growing markdown at a cost that does not grow with it. Finished blocks are frozen and
 * never touched again; only the unfinished tail is parsed on each update.
 */
export class StreamingRenderer {
  readonly #host: HTMLElement;
  readonly #decorate?: (content: DocumentFragment) => void;
  readonly #sideways: SidewaysScroll;
  readonly #tail = document.createElement('div');
  #context: Context = { missing: new Set() };
  #text = '';
  /** How much of the text is frozen. */
  #offset = 0;
  #blocks = 0;
  /** Set after a block was split: the text that reopens it, and what its next piece must match. */
  #open?: Continuation & { prefix: string };

  /** `decorate` may change each piece before it is shown. */
  constructor(host: HTMLElement, decorate?: (content: DocumentFragment) => void) {
    this.#host = host;
    this.#decorate = decorate;
    this.#sideways = new SidewaysScroll(host);
  }

  /** The optional renderers that were needed but not loaded yet. */
  get missing(): ReadonlySet<Extra> {
    return this.#context.missing;
  }

  /** Shows a text that may still grow, and whose last `unsettled` characters may be replaced. */
  stream(text: string, unsettled = 0): void {
    const whole = text.slice(0, text.length - unsettled);
    const frozen = this.#text.slice(0, this.#offset);
    if (!whole.startsWith(frozen) || !this.#tail.parentNode) this.#reset();
    this.#text = whole;
    let source = (this.#open?.prefix ?? '') + whole.slice(this.#offset);
    let blocks = blocksOf(source, this.#context);

    // A block is final once the next one has two whole lines, because a second line can change how the
    // first is parsed.
    const starts = lineStarts(source);
    const startOf = (at: number): number => blocks[at]?.[0]?.map?.[0] ?? Infinity;
    let final = 0;
    while (startOf(final + 1) + 2 < starts.length) final++;
    if (final > 0) {
      const at = starts[startOf(final)] ?? 0;
      for (const block of blocks.slice(0, final)) this.#freeze(block, false);
      this.#offset = whole.length - (source.length - at);
      source = source.slice(at);
      blocks = blocksOf(source, this.#context);
    }

    const split =
      blocks.length === 1 && blocks[0]
        ? findSplit(source, blocks[0], this.#open !== undefined)
        : undefined;
    if (split) {
      const head = source.slice(0, split.at);
      const tokens = blocksOf(head, this.#context).flat();
      if (head.endsWith(' ')) restoreSpace(tokens);
      const known = this.#open?.columns;
      const piece = this.#freeze(tokens, true);
      this.#open = { prefix: split.prefix, ...continuationOf(piece, known) };
      this.#offset = whole.length - (source.length - split.at);
      blocks = blocksOf(split.prefix + source.slice(split.at), this.#context);
    }
    if (unsettled)
      blocks = blocksOf((this.#open?.prefix ?? '') + text.slice(this.#offset), this.#context);
    replaceAroundScrollers(this.#tail, this.#fragment(blocks.flat(), true));
    this.#sideways.restore();
  }

  /**
   * Shows a finished text. Its end is rendered at once, and each returned step renders one earlier
   * group again. After the last step the DOM is exactly what a single parse gives.
   */
  finish(text: string): (() => void)[] {
    this.#context = { missing: new Set() };
    this.#open = undefined;
    this.#tail.remove();
    const blocks = blocksOf(text, this.#context);
    const old = [...this.#host.children];
    const count = Math.ceil(blocks.length / GROUP_SIZE);
    const settle = (at: number): void => {
      const group = newGroup();
      group.append(
        this.#fragment(blocks.slice(at * GROUP_SIZE, (at + 1) * GROUP_SIZE).flat(), false),
      );
      const before = old[at];
      if (!before) this.#host.append(group);
      else if (!before.isEqualNode(group)) before.replaceWith(group);
      this.#sideways.restore();
    };
    for (const surplus of old.splice(count)) surplus.remove();
    const earlier = [...old.keys()].slice(0, -1);
    for (let at = earlier.length; at < count; at++) settle(at);
    return earlier.reverse().map((at) => () => settle(at));
  }

  #reset(): void {
    this.#context = { missing: new Set() };
    this.#offset = this.#blocks = 0;
    this.#open = undefined;
    this.#host.replaceChildren(this.#tail);
  }

  /** Adds a block to the frozen content. It returns the block's element. */
  #freeze(tokens: Token[], continues: boolean): Element | null {
    if (!this.#open && this.#blocks++ % GROUP_SIZE === 0) this.#tail.before(newGroup());
    const fragment = this.#fragment(tokens, false);
    const last = fragment.lastElementChild;
    if (continues) last?.classList.add('continues');
    this.#tail.previousElementSibling?.append(fragment);
    this.#open = undefined;
    return last;
  }

  #fragment(tokens: Token[], temporary: boolean): DocumentFragment {
    const template = document.createElement('template');
    template.innerHTML = render(tokens, { ...this.#context, temporary });
    // Drop the line feeds between blocks, which would otherwise count as the reply's text.
    template.content.replaceChildren(...template.content.children);
    const first = template.content.firstElementChild;
    if (this.#open && first) continueWith(first, this.#open);
    this.#decorate?.(template.content);
    return template.content;
  }
}

/** Puts back the space at which a line was split. The parser trims it, which would join two words. */
function restoreSpace(tokens: Token[]): void {
  const last = tokens.findLast(({ type }) => type === 'inline')?.children?.at(-1);
  if (last?.type === 'text') last.content += ' ';
}

function newGroup(): HTMLElement {
  return Object.assign(document.createElement('div'), { className: 'group' });
}
