import { Directive, effect, ElementRef, inject, input } from '@angular/core';
import type { Block, CodeLine } from './code-lines';
import { wordMarksOf, type Range } from './word-marks';

/** Longer code is not coloured, because some grammars become very slow on it. */
const COLOURED_CHARS = 20_000;

/** A piece of a line that has one look. */
export interface Segment {
  readonly text: string;
  /** The highlighter's classes. */
  readonly scope: string;
  /** It differs from the line on the other side. */
  readonly marked?: boolean;
}

/** Returns HTML for some code, or nothing if it does not know the language. */
export type Highlight = (code: string) => string | undefined;

/** Cuts each of a block's lines into segments, by its syntax and by the words that changed. */
export function segmentsOf(block: Block, highlight: Highlight): Map<CodeLine, Segment[]> {
  const lines = block.flat();
  // Each side is coloured as one text, since a string or a comment may span lines.
  const hasRemoved = lines.some(({ kind }) => kind === 'removed');
  const sides = (hasRemoved ? ['added', 'removed'] : ['removed']).map((other) =>
    lines.filter(({ kind }) => kind !== other),
  );
  const segments = new Map(sides.flatMap((side) => coloured(side, highlight)));
  for (const [line, ranges] of block.flatMap((run) => [...wordMarksOf(run)]))
    segments.set(line, marked(segments.get(line) ?? [], ranges));
  return segments;
}

function coloured(lines: readonly CodeLine[], highlight: Highlight): [CodeLine, Segment[]][] {
  const code = lines.map(({ text }) => text).join('\n');
  const html = code.length <= COLOURED_CHARS && highlight(code);
  if (!html) return lines.map((line) => [line, [{ text: line.text, scope: '' }]]);

  const template = Object.assign(document.createElement('template'), { innerHTML: html });
  const walker = document.createTreeWalker(template.content, NodeFilter.SHOW_TEXT);
  const rows: Segment[][] = [[]];
  while (walker.nextNode()) {
    const { textContent, parentElement } = walker.currentNode;
    for (const [at, text] of (textContent ?? '').split('\n').entries()) {
      if (at > 0) rows.push([]);
      if (text) rows.at(-1)?.push({ text, scope: parentElement?.className ?? '' });
    }
  }
  return lines.map((line, at) => [line, rows[at] ?? []]);
}

function marked(segments: readonly Segment[], ranges: readonly Range[]): Segment[] {
  let end = 0;
  return segments.flatMap(({ text, scope }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...ranges.flat().filter((cut) => cut > start && cut < end)];
    return cuts.map((cut, at) => ({
      scope,
      text: text.slice(cut - start, (cuts[at + 1] ?? end) - start),
      marked: ranges.some(([from, to]) => from <= cut && cut < to),
    }));
  });
}

/** Fills an element with segments. A template's loop would cost a view for every word. */
@Directive({ selector: '[hfSegments]' })
export class Segments {
  readonly hfSegments = input.required<readonly Segment[]>();

  constructor() {
    const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    effect(() => host.replaceChildren(...this.hfSegments().map(nodeOf)));
  }
}

function nodeOf({ text, scope, marked }: Segment): Node | string {
  if (!scope && !marked) return text;
  const element = document.createElement(marked ? 'mark' : 'span');
  return Object.assign(element, { className: scope, textContent: text });
}
