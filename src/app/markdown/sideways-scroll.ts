const SCROLLERS = 'pre, .table, .maths';

/** The box of a top-level block that scrolls sideways, if it has one. */
function scrollerOf(block?: Element): Element | undefined {
  return (block?.matches(SCROLLERS) ? block : block?.querySelector(':scope > pre')) ?? undefined;
}

/** Like `replaceChildren`, but a box that scrolls stays, so that a finger on it keeps its grip. */
export function replaceAroundScrollers(parent: Element, content: DocumentFragment): void {
  const [old, fresh] = [[...parent.children], [...content.children]];
  for (const surplus of old.splice(fresh.length)) surplus.remove();
  for (const [at, block] of fresh.entries()) {
    const before = old[at];
    const [kept, given] = [scrollerOf(before), scrollerOf(block)];
    if (!before) parent.append(block);
    else if (kept && given && before.cloneNode().isEqualNode(block.cloneNode()))
      kept.replaceChildren(...given.childNodes);
    else before.replaceWith(block);
  }
}

/**
 * Keeps each block where the user has scrolled it sideways, when it is drawn anew, and in all the
 * pieces of one that was split. It costs nothing until the user scrolls one.
 */
export class SidewaysScroll {
  readonly #host: HTMLElement;
  /** By each block's number among those that scroll. */
  readonly #offsets = new Map<number, number>();
  /** Where `restore` left each box, which tells its scroll event from the user's. */
  readonly #restored = new WeakMap<Element, number>();

  constructor(host: HTMLElement) {
    this.#host = host;
    host.addEventListener('scroll', ({ target }) => this.#note(target as Element), {
      capture: true,
      passive: true,
    });
  }

  restore(except?: Element): void {
    if (this.#offsets.size === 0) return;
    for (const [box, block] of this.#boxes()) {
      const offset = this.#offsets.get(block);
      if (offset === undefined || box === except) continue;
      // A box that the user is moving is ahead of what has been noted.
      if (!except && this.#restored.has(box)) continue;
      box.scrollLeft = offset;
      this.#restored.set(box, box.scrollLeft);
    }
  }

  #note(box: Element): void {
    const block = this.#boxes().get(box);
    if (block === undefined || this.#restored.get(box) === box.scrollLeft) return;
    this.#offsets.set(block, box.scrollLeft);
    this.#restored.set(box, box.scrollLeft);
    this.restore(box);
  }

  #boxes(): Map<Element, number> {
    let block = 0;
    const boxes = [...this.#host.querySelectorAll(SCROLLERS)];
    return new Map(
      boxes.map((box) => [box, box.closest('.code.continued, .table.continued') ? block : ++block]),
    );
  }
}
