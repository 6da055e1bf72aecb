import type { MarkdownIt, StateCore } from 'markdown-it';
import { standardRule } from './standard-rule';

/** Reads the marks that say what a block is: a task's box, an alert's kind, a heading's underline. */
export function parseBlockMarks(md: MarkdownIt): void {
  md.core.ruler.after('inline', 'task_lists', markTasks);
  md.core.ruler.before('inline', 'alerts', markAlerts);
  // Under several lines, a model's `---` is a rule, and does not make a heading of them all.
  const underlined = standardRule('lheading');
  md.block.ruler.at('lheading', (state, start, end, silent) =>
    underlined(state, start, Math.min(end, start + 2), silent),
  );
}

function markTasks({ tokens, Token }: StateCore): void {
  for (const [at, item] of tokens.entries()) {
    const children = item.type === 'list_item_open' ? tokens[at + 2]?.children : undefined;
    const first = children?.[0];
    const mark = first?.type === 'text' ? /^\[([ xX])\] /.exec(first.content) : null;
    if (!children || !first || !mark) continue;
    first.content = first.content.slice(mark[0].length);
    children.unshift(Object.assign(new Token('task_mark', '', 0), { markup: mark[1] }));
    item.attrSet('class', 'task');
  }
}

/** GitHub's `> [!NOTE]`. */
function markAlerts({ tokens }: StateCore): void {
  for (const [at, { type }] of tokens.entries()) {
    const first = type === 'blockquote_open' ? tokens[at + 2] : undefined;
    if (first?.type === 'inline')
      first.content = first.content.replace(/^\[!([A-Z]+)\](?=\s|$)/i, '**$1**');
  }
}
