/** What the next piece of a split block needs in order to look like more of the same. */
export interface Continuation {
  /** An ordered list's next item number. */
  readonly number?: number;
  /** The width of each of a table's columns, in pixels. */
  readonly columns?: readonly number[];
}

/** A table is measured only once, at its first piece, because that forces a layout. */
export function continuationOf(piece: Element | null, columns?: readonly number[]): Continuation {
  if (piece instanceof HTMLOListElement) return { number: piece.start + piece.children.length };
  const heads = piece?.matches('.table') ? [...piece.querySelectorAll('th')] : undefined;
  return { columns: columns ?? heads?.map((head) => head.getBoundingClientRect().width) };
}

export function continueWith(piece: Element, { number, columns = [] }: Continuation): void {
  piece.classList.add('continued');
  if (number && piece instanceof HTMLOListElement) piece.start = number;
  const table = piece.querySelector('table');
  const width = columns.reduce((sum, each) => sum + each, 0);
  if (!table || width === 0) return;
  const group = document.createElement('colgroup');
  for (const each of columns)
    group.appendChild(document.createElement('col')).style.width = `${each}px`;
  table.prepend(group);
  table.style.width = `${width}px`;
}
