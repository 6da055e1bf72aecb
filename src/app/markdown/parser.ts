import MarkdownIt, { type Token } from 'markdown-it';
import { parseUrl } from '../../protocol/url';
import { parseBareAddresses } from './bare-addresses';
import { parseDeepNesting } from './deep-nesting';
import { parseDirections } from './block-directions';
import { parseBlockMarks } from './block-marks';
import { renderers, type Extra } from './extras';
import { parseLinks } from './links';
import { parseLiteralMarks } from './literal-marks';
import { parseMaths } from './maths';
import { parseNestedFences } from './nested-fences';
import { parseTables } from './tables';

/** Longer code is not highlighted, because some grammars become very slow on it. */
const HIGHLIGHT_CHARS = 20_000;

/** A longer formula may be wider than a phone, so it gets a line that scrolls. */
const INLINE_TEX_CHARS = 80;

/** The state that all parses and renders of one reply share. */
export interface Context {
  [key: string | symbol]: unknown;
  /** The optional renderers that were needed but not loaded yet. */
  missing: Set<Extra>;
  /** The render will be replaced at the next delta, so it should be cheap. */
  temporary?: boolean;
}

/** GitHub-flavoured markdown for untrusted text: no raw HTML, no script URL, and no image until a tap. */
export const parser = new MarkdownIt({ html: false, linkify: true, breaks: true })
  .use(parseMaths)
  .use(parseLiteralMarks)
  .use(parseLinks)
  .use(parseBareAddresses)
  .use(parseTables)
  .use(parseNestedFences)
  .use(parseDeepNesting)
  .use(parseBlockMarks)
  .use(parseDirections);

const { escapeHtml: escape } = parser.utils;
const { rules } = parser.renderer;

const rule = (name: string, render: (token: Token, context: Context) => string): void => {
  rules[name] = (tokens, at, _, context) => render(tokens[at] as Token, context as Context);
};

rule('task_mark', ({ markup }) =>
  markup === ' '
    ? `<input type="checkbox" disabled aria-label="${$localize`To do`}">`
    : `<input type="checkbox" disabled checked aria-label="${$localize`Done`}">`,
);

rule(
  'link_open',
  (token) =>
    `<a href="${escape(String(token.attrGet('href')))}" target="_blank" rel="noopener noreferrer">`,
);

rule('label_open', ({ info }) => `<span class="label" title="${escape(info)}">`);

rule('image', (token) => {
  const source = String(token.attrGet('src'));
  const label = $localize`Load image from ${parseUrl(source)?.host}:host:`;
  const alt = escape(token.content);
  return `<button class="image" data-source="${escape(source)}" data-alt="${alt}">${escape(label)}${alt && `: ${alt}`}</button>`;
});

rule(
  'table_open',
  (token) => `<div class="table" tabindex="0"${parser.renderer.renderAttrs(token)}><table>\n`,
);
rule('table_close', () => '</table></div>\n');

function code({ info, content }: Token, context: Context): string {
  const language = info.trim().split(/\s/)[0]?.toLowerCase() ?? '';
  const colour = language && content.length <= HIGHLIGHT_CHARS;
  if (colour && !renderers.code) context.missing.add('code');
  const html =
    (colour && !context.temporary && renderers.code?.(content, language)) || escape(content);
  const copy = `<button class="copy" aria-label="${$localize`Copy code`}" data-label="${$localize`Copy`}"></button>`;
  return `<div class="code" dir="ltr" data-language="${escape(language)}">${copy}<pre tabindex="0"><code>${html}</code></pre></div>\n`;
}
rule('fence', code);
rule('code_block', code);

rule('maths', ({ content, info, markup, block }, context) => {
  if (!renderers.maths) context.missing.add('maths');
  const display = markup === 'display';
  let html = `<code>${escape(info)}</code>`;
  try {
    html = renderers.maths?.(content, display) ?? html;
  } catch {
    // TeX that does not parse is shown as it was written.
  }
  if (!display && content.length <= INLINE_TEX_CHARS) return html;
  const tag = block ? 'div' : 'span';
  return `<${tag} class="maths" dir="ltr" tabindex="0">${html}</${tag}>`;
});

/** Parses a source, and groups its tokens by top-level block. */
export function blocksOf(source: string, context: Context): Token[][] {
  const blocks: Token[][] = [];
  for (const token of parser.parse(source, context)) {
    if (token.level === 0 && token.nesting >= 0) blocks.push([]);
    blocks.at(-1)?.push(token);
  }
  return blocks;
}

export function render(tokens: Token[], context: Context): string {
  return parser.renderer.render(tokens, parser.options, context);
}
