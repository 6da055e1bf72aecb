const NAME = 'found';
/** Past this, more marks would only slow the page. */
const MOST_RANGES = 500;
const GESTURES = ['wheel', 'touchmove', 'pointerdown', 'keydown'];

/**
 * Marks a pattern's matches in an element, and keeps the first in view until the user takes over. The
 * content may still change, as a tool's output arrives or a far block is drawn.
 */
export function highlightWords(
  element: HTMLElement,
  pattern: RegExp,
  row: string | undefined,
  ended: AbortSignal,
): void {
  let follows = true;
  for (const type of GESTURES)
    addEventListener(type, () => (follows = false), {
      signal: ended,
      passive: true,
      capture: true,
    });

  const mark = (): void => {
    const part = row && element.querySelector(`[data-row="${CSS.escape(row)}"]`);
    const ranges = rangesIn(part || element, pattern);
    CSS.highlights?.set(NAME, new Highlight(...ranges));
    if (!follows) return;
    if (ranges[0]) reveal(ranges[0]);
    else (part || element).scrollIntoView();
  };
  // A frame later, the element's own pass has been laid out.
  let frame = requestAnimationFrame(mark);
  const markSoon = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(mark);
  };
  const changes = new MutationObserver(markSoon);
  changes.observe(element, { childList: true, subtree: true, characterData: true });
  const sizes = new ResizeObserver(markSoon);
  sizes.observe(element.parentElement ?? element);

  ended.addEventListener('abort', () => {
    changes.disconnect();
    sizes.disconnect();
    cancelAnimationFrame(frame);
    CSS.highlights?.delete(NAME);
  });
}

/** It joins the text nodes first, because highlighted code splits a word among several. */
function rangesIn(root: Element, pattern: RegExp): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  let text = '';
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, start: text.length });
    text += node.textContent;
  }
  const pointAt = (offset: number, isEnd: boolean): [Node, number] => {
    const { node = root, start = 0 } =
      nodes.findLast((each) => each.start + Number(isEnd) <= offset) ?? {};
    return [node, offset - start];
  };
  return [...text.matchAll(pattern)].slice(0, MOST_RANGES).map(({ index, 0: found }) => {
    const range = new Range();
    range.setStart(...pointAt(index, false));
    range.setEnd(...pointAt(index + found.length, true));
    return range;
  });
}

/** A range cannot scroll itself into view, so each box around it is opened and scrolled in turn. */
function reveal(range: Range): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    if (box instanceof HTMLDetailsElement) box.open = true;
    if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
    const [found, view] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    if (found.left < view.left || found.right > view.right)
      box.scrollLeft += found.left - view.left - view.width / 3;
    box.scrollTop += found.top - view.top - view.height / 3;
  }
}
