import type { MarkdownIt, StateCore } from 'markdown-it';
import { standardRule } from './standard-rule';

/** Adds task-list checkboxes and GitHub's alerts, and limits underlined headings to one line. */
export function parseBlockMarks(md: MarkdownIt): void {
  md.core.ruler.after('inline', 'task_lists', markTasks);
  md.core.ruler.before('inline', 'alerts', markAlerts);
  // A model that writes `---` under several lines means a horizontal rule, not a heading.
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

/** Shows the marker of a GitHub alert, such as `> [!NOTE]`, as a bold word. */
function markAlerts({ tokens }: StateCore): void {
  for (const [at, { type }] of tokens.entries()) {
    const first = type === 'blockquote_open' ? tokens[at + 2] : undefined;
    if (first?.type === 'inline')
      first.content = first.content.replace(/^\[!([A-Z]+)\](?=\s|$)/i, '**$1**');
  }
}
