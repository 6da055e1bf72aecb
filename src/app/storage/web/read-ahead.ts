import { PAGE_BYTES, type PageRange, type Pages } from './page-store';

const MIN_PAGES = 16;
/** The first byte of a table's interior page. See https://sqlite.org/fileformat.html#b_tree_pages. */
const TABLE_INTERIOR = 5;

/**
 * Guesses which pages a statement will want after the one that it missed, given those that it has
 * read and how often it has missed before. A wrong guess costs only time.
 */
export function pagesToLoad(missing: number, read: Pages, misses: number): PageRange[] {
  // A long scan gets twice as far each time. Scattered look-ups read little, and so load little.
  const wanted = Math.min(read.size, MIN_PAGES * 2 ** misses);
  const count = 2 ** Math.ceil(Math.log2(Math.max(MIN_PAGES, wanted)));
  const first = missing - (missing % count);
  const last = first + count - 1;
  const others = restOfScan(missing, read).filter((page) => page < first || page > last);
  return [[first, last], ...others.map((page): PageRange => [page, page])];
}

/** A small table's pages lie all over a large file, so a scan is given them by their parent's list. */
function restOfScan(missing: number, read: Pages): number[] {
  for (const page of read.values()) {
    const children = childrenOf(page);
    const at = children.indexOf(missing);
    if (at > 0 && children.slice(0, at).every((child) => read.has(child)))
      return children.slice(at + 1);
  }
  return [];
}

function childrenOf(page: Uint8Array): number[] {
  if (page[0] !== TABLE_INTERIOR) return [];
  const view = new DataView(page.buffer, page.byteOffset, PAGE_BYTES);
  try {
    const cells = Array.from({ length: view.getUint16(3) }, (_, at) => view.getUint16(12 + 2 * at));
    // The last child is in the header, and SQLite counts pages from 1.
    return [...cells, 8].map((offset) => view.getUint32(offset) - 1);
  } catch {
    // The page is damaged, which SQLite will report, or it only happens to start with that byte.
    return [];
  }
}
